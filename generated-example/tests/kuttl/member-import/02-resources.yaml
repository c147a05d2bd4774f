apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-import-external-pool
    address: 192.168.200.20
    adminStateUp: false
    backup: true
    monitorAddress: 192.168.200.21
    monitorPort: 9090
    protocolPort: 8080
    tags:
    - blue
    - green
    weight: 5
