apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by loadbalancerflavor-create-full
    enabled: false
    flavorProfileRef: loadbalancerflavor-create-full-loadbalancerflavorprofile
    name: loadbalancerflavor-create-full-override
