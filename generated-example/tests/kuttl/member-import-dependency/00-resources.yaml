apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: member-import-dependency-external
      poolRef: member-import-dependency-pool
      subnetRef: member-import-dependency-subnet
