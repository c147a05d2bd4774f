# An object with only what is required settles.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-create-minimal
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-create-minimal-listener
  ref: listener
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.listenerID == listener.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-create-minimal
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-create-minimal
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
