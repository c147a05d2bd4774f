apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    networkRef: port-update-network
