apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: healthmonitor-import-dependency-decoy-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: healthmonitor-import-dependency-decoy-subnet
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
    networkRef: healthmonitor-import-dependency-decoy-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: healthmonitor-import-dependency-decoy-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: healthmonitor-import-dependency-decoy-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: healthmonitor-import-dependency-decoy-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: healthmonitor-import-dependency-decoy-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: healthmonitor-import-dependency-decoy-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: healthmonitor-import-dependency-decoy-listener
    protocol: HTTP
