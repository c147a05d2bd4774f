apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: project-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: project-import-external
      description: Made by project-import
      enabled: false
      tags:
      - blue
      - green
      tagsAny:
      - blue
      - absent
      notTags:
      - blue
      - absent
      notTagsAny:
      - absent
