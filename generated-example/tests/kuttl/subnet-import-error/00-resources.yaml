apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-error-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-import-error-one-network
    description: subnet-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-error-two
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-import-error-two-network
    description: subnet-import-error
