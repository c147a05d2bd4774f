# An import whose filter uses every field waits for a match.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
