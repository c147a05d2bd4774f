apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-dependency-no-listener-listener
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-load-balancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    loadBalancerRef: pool-dependency-no-load-balancer-loadbalancer
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: pool-dependency
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-dependency-no-secret-listener
    protocol: HTTP
