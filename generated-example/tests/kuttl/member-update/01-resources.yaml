apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-update-pool
    address: 192.168.200.20
    protocolPort: 8080
    adminStateUp: false
    backup: true
    monitorAddress: 192.168.200.21
    monitorPort: 9090
    tags:
    - blue
    - green
    weight: 5
    name: member-update-updated
