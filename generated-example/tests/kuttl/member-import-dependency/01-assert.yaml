# A resource under other parents settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-import-dependency-decoy
  ref: decoy
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-import-dependency-decoy-pool
  ref: decoyPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: member-import-dependency-decoy-subnet
  ref: decoySubnet
assertAll:
- celExpr: decoy.status.id != ''
- celExpr: decoy.status.conditions.all(c, c.observedGeneration == decoy.metadata.generation)
- celExpr: decoy.status.parentIDs['pool_id'] == decoyPool.status.id
- celExpr: decoy.status.resource.subnetID == decoySubnet.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency-decoy
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-import-dependency-decoy
    address: 192.168.200.20
    protocolPort: 8081
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Pool/member-import-dependency-pool to be ready
      Waiting for Subnet/member-import-dependency-subnet to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Pool/member-import-dependency-pool to be ready
      Waiting for Subnet/member-import-dependency-subnet to be ready
