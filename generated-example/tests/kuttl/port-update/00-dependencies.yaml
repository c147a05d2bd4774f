apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-update-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: port-update-subnet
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
    networkRef: port-update-network
