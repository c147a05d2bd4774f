apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by project-create-full
    enabled: false
    tags:
    - blue
    - green
    name: project-create-full-override
