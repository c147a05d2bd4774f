apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: network-import-dependency-decoy-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
