apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-dependency-no-network-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-dependency-no-project-network
    projectRef: subnet-dependency-no-project-project
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: subnet-dependency
    cloudName: openstack-admin
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-dependency-no-secret-network
