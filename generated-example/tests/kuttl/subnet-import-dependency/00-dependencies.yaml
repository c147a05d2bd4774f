apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: subnet-import-dependency-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: subnet-import-dependency-external-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: subnet-import-dependency-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: subnet-import-dependency-external-project
