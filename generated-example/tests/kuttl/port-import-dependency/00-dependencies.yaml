apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-import-dependency-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: port-import-dependency-external-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: port-import-dependency-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: port-import-dependency-external-project
