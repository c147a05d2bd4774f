apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-create-minimal
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    networkRef: port-create-minimal-network
