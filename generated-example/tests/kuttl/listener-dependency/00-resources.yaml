apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-dependency-no-load-balancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: listener-dependency-no-load-balancer-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: listener-dependency
    cloudName: openstack
  resource:
    loadBalancerRef: listener-dependency-no-secret-loadbalancer
    protocol: HTTP
    protocolPort: 80
