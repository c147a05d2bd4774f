# The first manifest replaces the object, and the changes are undone.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-update
  ref: subject
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: "!has(subject.status.resource.description)"
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: network-update
    adminStateUp: true
    mtu: 1400
    portSecurityEnabled: false
    external: true
    shared: false
