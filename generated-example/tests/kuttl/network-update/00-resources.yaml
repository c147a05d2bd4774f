apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
