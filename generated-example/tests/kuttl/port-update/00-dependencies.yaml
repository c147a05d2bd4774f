apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-update-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
