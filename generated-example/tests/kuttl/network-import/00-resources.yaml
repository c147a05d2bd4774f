apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      name: network-import-external
      description: Made by network-import
      adminStateUp: false
      mtu: 1400
      external: true
      shared: true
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
