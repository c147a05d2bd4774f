apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      description: network-import-dependency
      projectRef: network-import-dependency-project
