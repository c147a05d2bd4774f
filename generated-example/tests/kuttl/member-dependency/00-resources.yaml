apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-pool
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-dependency-no-pool-pool
    address: 192.168.200.20
    protocolPort: 8080
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    poolRef: member-dependency-no-subnet-pool
    address: 192.168.200.20
    protocolPort: 8080
    subnetRef: member-dependency-no-subnet-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: member-dependency
    cloudName: openstack
  resource:
    poolRef: member-dependency-no-secret-pool
    address: 192.168.200.20
    protocolPort: 8080
