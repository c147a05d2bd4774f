apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by subnet-import
    cidr: 192.168.200.0/24
    enableDHCP: false
    ipVersion: 4
    networkRef: subnet-import-external-network
    tags:
    - blue
    - green
