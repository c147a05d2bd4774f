# Two resources that look alike settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-error-one
  ref: one
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-import-error-one-pool
  ref: onePool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-error-two
  ref: two
assertAll:
- celExpr: one.status.id != ''
- celExpr: one.status.conditions.all(c, c.observedGeneration == one.metadata.generation)
- celExpr: one.status.parentIDs['pool_id'] == onePool.status.id
- celExpr: two.status.id != ''
- celExpr: two.status.conditions.all(c, c.observedGeneration == two.metadata.generation)
- celExpr: two.status.parentIDs['pool_id'] == onePool.status.id
- celExpr: one.status.id != two.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-error-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-import-error-one
    address: 192.168.200.20
    protocolPort: 8080
    tags:
    - member-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-error-two
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-import-error-two
    address: 192.168.200.20
    protocolPort: 8081
    tags:
    - member-import-error
