apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource: {}
