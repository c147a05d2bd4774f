apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-create-minimal
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
