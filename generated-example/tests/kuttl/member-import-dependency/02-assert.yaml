# The true parents and resource are created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-dependency
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-import-dependency-external-pool
  ref: externalPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: member-import-dependency-external-subnet
  ref: externalSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-dependency-external
  ref: external
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.parentIDs['pool_id'] == externalPool.status.id
- celExpr: subject.status.resource.subnetID == externalSubnet.status.id
- celExpr: subject.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-import-dependency-external
    address: 192.168.200.20
    protocolPort: 8080
