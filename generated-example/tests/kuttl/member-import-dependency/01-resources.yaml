apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency-decoy
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-import-dependency-decoy-pool
    address: 192.168.200.20
    protocolPort: 8081
    subnetRef: member-import-dependency-decoy-subnet
