apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: port-import-external
      description: Made by port-import
      adminStateUp: false
      macAddress: fa:16:3e:23:fd:d7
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
