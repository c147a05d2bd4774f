apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-dependency-decoy
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-import-dependency-decoy-listener
    loadBalancerRef: pool-import-dependency-decoy-loadbalancer
    protocol: HTTP
    description: pool-import-dependency
