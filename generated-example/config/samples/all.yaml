# The crate's kinds working together, for one `kubectl apply`. The order does not matter: each
# object waits for those that it names. It needs the Secret `openstack-clouds`: see README.md.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: sample-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: sample-subnet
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
    networkRef: sample-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: sample-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: sample-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: sample-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: sample-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: sample-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: sample-listener
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: sample-healthmonitor
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    delay: 10
    maxRetries: 3
    poolRef: sample-pool
    timeout: 5
    type: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: sample-member
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: sample-pool
    address: 192.168.200.20
    protocolPort: 8080
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: sample-port
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    addresses:
    - ip: 192.168.200.50
      subnetRef: sample-subnet
    networkRef: sample-network
