apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-import-dependency-external-listener
    loadBalancerRef: pool-import-dependency-external-loadbalancer
    protocol: HTTP
    description: pool-import-dependency
