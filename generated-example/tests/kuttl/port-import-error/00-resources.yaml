apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-error-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    networkRef: port-import-error-one-network
    description: port-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-error-two
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    networkRef: port-import-error-two-network
    description: port-import-error
