apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: member-dependency-no-pool-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: member-dependency-no-pool-listener
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: member-dependency-no-subnet-subnet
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
    networkRef: member-dependency-no-subnet-network
