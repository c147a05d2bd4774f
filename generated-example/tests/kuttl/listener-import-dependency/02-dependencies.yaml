apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: listener-import-dependency-external-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: listener-import-dependency-external-subnet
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
    networkRef: listener-import-dependency-external-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: listener-import-dependency-external-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    vipSubnetRef: listener-import-dependency-external-subnet
