apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by project-update
    enabled: false
    tags:
    - blue
    - green
    name: project-update-updated
