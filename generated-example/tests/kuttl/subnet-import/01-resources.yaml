apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-external-not-this-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by subnet-import
    cidr: 192.168.200.0/24
    enableDHCP: false
    ipVersion: 4
    networkRef: subnet-import-decoy-network
    tags:
    - blue
    - green
