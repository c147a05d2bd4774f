apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack-admin
  resource: {}
