# Two resources that look alike settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-import-error-one
  ref: one
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-import-error-one-listener
  ref: oneListener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-import-error-two
  ref: two
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-import-error-two-listener
  ref: twoListener
assertAll:
- celExpr: one.status.id != ''
- celExpr: one.status.conditions.all(c, c.observedGeneration == one.metadata.generation)
- celExpr: one.status.resource.listenerID == oneListener.status.id
- celExpr: two.status.id != ''
- celExpr: two.status.conditions.all(c, c.observedGeneration == two.metadata.generation)
- celExpr: two.status.resource.listenerID == twoListener.status.id
- celExpr: one.status.id != two.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-error-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-import-error-one
    description: pool-import-error
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-error-two
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-import-error-two
    description: pool-import-error
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
