apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: healthmonitor-import-error-one-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: healthmonitor-import-error-one-subnet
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
    networkRef: healthmonitor-import-error-one-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: healthmonitor-import-error-one-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: healthmonitor-import-error-one-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: healthmonitor-import-error-one-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: healthmonitor-import-error-one-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: healthmonitor-import-error-one-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: healthmonitor-import-error-one-listener
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: healthmonitor-import-error-two-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: healthmonitor-import-error-two-subnet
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
    networkRef: healthmonitor-import-error-two-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: healthmonitor-import-error-two-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: healthmonitor-import-error-two-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: healthmonitor-import-error-two-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: healthmonitor-import-error-two-loadbalancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: healthmonitor-import-error-two-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: healthmonitor-import-error-two-listener
    protocol: HTTP
