apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: network-import-dependency-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: network-import-dependency-external-project
