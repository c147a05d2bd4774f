apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-import-dependency-decoy-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: port-import-dependency-decoy-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
