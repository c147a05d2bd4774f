apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-dependency-decoy
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    projectRef: network-import-dependency-decoy-project
    description: network-import-dependency
