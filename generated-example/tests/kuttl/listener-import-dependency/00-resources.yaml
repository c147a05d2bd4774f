apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      description: listener-import-dependency
      loadBalancerRef: listener-import-dependency-loadbalancer
