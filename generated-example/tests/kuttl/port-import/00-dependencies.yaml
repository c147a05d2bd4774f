apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-import-external-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource: {}
