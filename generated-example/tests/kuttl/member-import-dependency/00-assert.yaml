# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Pool/member-import-dependency-pool to be ready
      Waiting for Subnet/member-import-dependency-subnet to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Pool/member-import-dependency-pool to be ready
      Waiting for Subnet/member-import-dependency-subnet to be ready
