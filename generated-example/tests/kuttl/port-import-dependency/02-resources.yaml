apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    networkRef: port-import-dependency-external-network
    projectRef: port-import-dependency-external-project
    description: port-import-dependency
