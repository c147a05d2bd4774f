apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: loadbalancerflavor-import-external
      description: Made by loadbalancerflavor-import
      enabled: false
