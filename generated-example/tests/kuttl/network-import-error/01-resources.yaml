apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-error
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      description: network-import-error
