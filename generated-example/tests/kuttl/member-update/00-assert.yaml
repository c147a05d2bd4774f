# An object with only what is required settles.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-update-pool
  ref: pool
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.parentIDs['pool_id'] == pool.status.id
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-update
    address: 192.168.200.20
    protocolPort: 8080
