apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: listener-dependency-no-load-balancer-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: listener-dependency-no-load-balancer-subnet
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
    networkRef: listener-dependency-no-load-balancer-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: listener-dependency-no-secret-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: listener-dependency-no-secret-subnet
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
    networkRef: listener-dependency-no-secret-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: listener-dependency-no-secret-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: listener-dependency-no-secret-subnet
