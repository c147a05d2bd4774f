apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancerflavor-update-loadbalancerflavorprofile
    description: Made by loadbalancerflavor-update
    enabled: false
    name: loadbalancerflavor-update-updated
