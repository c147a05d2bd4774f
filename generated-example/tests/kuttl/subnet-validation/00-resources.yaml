apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-validation-network
