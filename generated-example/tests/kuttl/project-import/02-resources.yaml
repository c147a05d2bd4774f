apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by project-import
    enabled: false
    tags:
    - blue
    - green
