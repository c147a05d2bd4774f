# One Member, after what it depends on. It needs the Secret `openstack-clouds`: see README.md.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: member-sample-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: member-sample-subnet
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
    networkRef: member-sample-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: member-sample-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: member-sample-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: member-sample-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: member-sample-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: member-sample-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: member-sample-listener
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-sample
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-sample-pool
    address: 192.168.200.20
    protocolPort: 8080
