apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-dependency-decoy
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    networkRef: port-import-dependency-decoy-network
    projectRef: port-import-dependency-decoy-project
    description: port-import-dependency
