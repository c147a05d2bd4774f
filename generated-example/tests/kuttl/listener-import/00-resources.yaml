apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: listener-import-external
      description: Made by listener-import
      adminStateUp: false
      connectionLimit: 1000
      protocol: HTTP
      protocolPort: 80
      timeoutClientData: 20000
      timeoutMemberConnect: 2000
      timeoutMemberData: 20000
      timeoutTCPInspect: 100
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
