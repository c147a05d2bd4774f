apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-error-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-import-error-one-pool
    address: 192.168.200.20
    protocolPort: 8080
    tags:
    - member-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-error-two
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-import-error-one-pool
    address: 192.168.200.20
    protocolPort: 8081
    tags:
    - member-import-error
