# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-import-external-pool
  ref: externalPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.parentIDs['pool_id'] == externalPool.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-import-external
    address: 192.168.200.20
    adminStateUp: false
    backup: true
    monitorAddress: 192.168.200.21
    monitorPort: 9090
    protocolPort: 8080
    weight: 5
