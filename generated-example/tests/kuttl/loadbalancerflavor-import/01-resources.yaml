apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import-external-not-this-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by loadbalancerflavor-import
    enabled: false
    flavorProfileRef: loadbalancerflavor-import-decoy-loadbalancerflavorprofile
