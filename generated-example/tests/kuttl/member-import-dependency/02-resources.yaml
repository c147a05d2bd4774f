apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-import-dependency-external-pool
    address: 192.168.200.20
    protocolPort: 8080
    subnetRef: member-import-dependency-external-subnet
