# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Network/port-import-dependency-network to be ready
      Waiting for Project/port-import-dependency-project to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Network/port-import-dependency-network to be ready
      Waiting for Project/port-import-dependency-project to be ready
