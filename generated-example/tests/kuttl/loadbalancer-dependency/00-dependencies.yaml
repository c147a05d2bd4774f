apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-dependency-no-vip-subnet-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-dependency-no-vip-network-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: loadbalancer-dependency-no-vip-network-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-dependency-no-vip-port-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-dependency-no-vip-port-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: loadbalancer-dependency-no-vip-port-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancer-dependency-no-flavor-loadbalancerflavorprofile
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorData: '{"loadbalancer_topology": "SINGLE"}'
    providerName: amphora
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-dependency-no-flavor-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-dependency-no-flavor-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: loadbalancer-dependency-no-flavor-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-dependency-no-project-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-dependency-no-project-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: loadbalancer-dependency-no-project-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-dependency-no-secret-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-dependency-no-secret-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: loadbalancer-dependency-no-secret-network
