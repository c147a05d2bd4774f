apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-import-error
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      description: project-import-error
