apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    poolRef: member-validation-pool
    address: 192.168.200.20
    protocolPort: 8080
