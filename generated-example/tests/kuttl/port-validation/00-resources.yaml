apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    networkRef: port-validation-network
