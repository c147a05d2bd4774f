apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-dependency-no-vip-subnet-subnet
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
    networkRef: loadbalancer-dependency-no-vip-subnet-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-dependency-no-vip-network-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: loadbalancer-dependency-no-vip-port-port
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    addresses:
    - ip: 192.168.200.50
      subnetRef: loadbalancer-dependency-no-vip-port-subnet
    networkRef: loadbalancer-dependency-no-vip-port-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancer-dependency-no-flavor-loadbalancerflavor
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancer-dependency-no-flavor-loadbalancerflavorprofile
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: loadbalancer-dependency-no-project-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
