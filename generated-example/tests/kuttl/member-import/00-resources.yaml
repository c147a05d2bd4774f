apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: member-import-external
      address: 192.168.200.20
      adminStateUp: false
      backup: true
      monitorAddress: 192.168.200.21
      monitorPort: 9090
      protocolPort: 8080
      weight: 5
      poolRef: member-import-external-pool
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
