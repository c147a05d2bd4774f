# The first manifest replaces the object, and the changes are undone.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-update-listener
  ref: listener
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.listenerID == listener.status.id
- celExpr: "!has(subject.status.resource.description)"
- celExpr: "!has(subject.status.resource.sessionPersistence)"
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-update
    adminStateUp: true
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
