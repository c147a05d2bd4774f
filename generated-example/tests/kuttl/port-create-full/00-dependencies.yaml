apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-create-full-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: port-create-full-subnet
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
    networkRef: port-create-full-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: port-create-full-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
