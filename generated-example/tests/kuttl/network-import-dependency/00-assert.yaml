# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Project/network-import-dependency-project to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Project/network-import-dependency-project to be ready
