apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      description: subnet-import-dependency
      networkRef: subnet-import-dependency-network
      projectRef: subnet-import-dependency-project
