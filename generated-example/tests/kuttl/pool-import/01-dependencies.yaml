apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: pool-import-decoy-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: pool-import-decoy-subnet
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
    networkRef: pool-import-decoy-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: pool-import-decoy-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: pool-import-decoy-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: pool-import-decoy-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: pool-import-decoy-loadbalancer
    protocol: HTTP
    protocolPort: 80
