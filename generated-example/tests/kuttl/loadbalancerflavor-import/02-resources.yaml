apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by loadbalancerflavor-import
    enabled: false
    flavorProfileRef: loadbalancerflavor-import-external-loadbalancerflavorprofile
