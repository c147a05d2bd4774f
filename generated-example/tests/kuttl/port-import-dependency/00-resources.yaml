apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      description: port-import-dependency
      networkRef: port-import-dependency-network
      projectRef: port-import-dependency-project
