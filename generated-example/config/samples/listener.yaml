# One Listener, after what it depends on. It needs the Secret `openstack-clouds`: see README.md.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: listener-sample-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: listener-sample-subnet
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
    networkRef: listener-sample-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: listener-sample-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: listener-sample-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-sample
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by listener-sample
    loadBalancerRef: listener-sample-loadbalancer
    protocol: HTTP
    protocolPort: 80
