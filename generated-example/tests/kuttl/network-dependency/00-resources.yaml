apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-dependency-no-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    projectRef: network-dependency-no-project-project
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: network-dependency
    cloudName: openstack-admin
  resource: {}
