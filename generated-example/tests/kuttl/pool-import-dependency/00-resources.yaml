apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      description: pool-import-dependency
      listenerRef: pool-import-dependency-listener
      loadBalancerRef: pool-import-dependency-loadbalancer
