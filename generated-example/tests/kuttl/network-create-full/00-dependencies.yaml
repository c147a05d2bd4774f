apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: network-create-full-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
