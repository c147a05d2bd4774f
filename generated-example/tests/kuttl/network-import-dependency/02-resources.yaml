apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    projectRef: network-import-dependency-external-project
    description: network-import-dependency
