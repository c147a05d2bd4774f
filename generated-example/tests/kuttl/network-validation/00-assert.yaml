# A valid object is accepted.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-validation
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/absent to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/absent to be created
