apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-import-dependency-external-network
    projectRef: subnet-import-dependency-external-project
    description: subnet-import-dependency
