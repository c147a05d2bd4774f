apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: pool-dependency-no-listener-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: pool-dependency-no-listener-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: pool-dependency-no-load-balancer-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: pool-dependency-no-load-balancer-subnet
