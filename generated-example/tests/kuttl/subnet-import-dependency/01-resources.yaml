apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-dependency-decoy
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-import-dependency-decoy-network
    projectRef: subnet-import-dependency-decoy-project
    description: subnet-import-dependency
