# One Pool, after what it depends on. It needs the Secret `openstack-clouds`: see README.md.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: pool-sample-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: pool-sample-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: pool-sample-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: pool-sample-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: pool-sample-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: pool-sample-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: pool-sample-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-sample
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by pool-sample
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-sample-listener
    protocol: HTTP
