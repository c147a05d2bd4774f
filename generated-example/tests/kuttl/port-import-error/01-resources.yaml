apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-error
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      description: port-import-error
