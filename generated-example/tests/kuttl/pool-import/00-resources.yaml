apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: pool-import-external
      description: Made by pool-import
      adminStateUp: false
      lbAlgorithm: ROUND_ROBIN
      protocol: HTTP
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
