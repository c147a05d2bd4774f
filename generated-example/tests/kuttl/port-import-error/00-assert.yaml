# Two resources that look alike settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-import-error-one
  ref: one
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-import-error-one-network
  ref: oneNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-import-error-two
  ref: two
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-import-error-two-network
  ref: twoNetwork
assertAll:
- celExpr: one.status.id != ''
- celExpr: one.status.conditions.all(c, c.observedGeneration == one.metadata.generation)
- celExpr: one.status.resource.networkID == oneNetwork.status.id
- celExpr: two.status.id != ''
- celExpr: two.status.conditions.all(c, c.observedGeneration == two.metadata.generation)
- celExpr: two.status.resource.networkID == twoNetwork.status.id
- celExpr: one.status.id != two.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-error-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-import-error-one
    description: port-import-error
    adminStateUp: true
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-error-two
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-import-error-two
    description: port-import-error
    adminStateUp: true
