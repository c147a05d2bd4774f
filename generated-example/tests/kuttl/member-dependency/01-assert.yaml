# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-dependency-no-pool
  ref: noPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-dependency-no-pool-pool
  ref: noPoolPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-dependency-no-subnet
  ref: noSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-dependency-no-subnet-pool
  ref: noSubnetPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: member-dependency-no-subnet-subnet
  ref: noSubnetSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-dependency-no-secret-pool
  ref: noSecretPool
assertAll:
- celExpr: noPool.status.id != ''
- celExpr: noPool.status.conditions.all(c, c.observedGeneration == noPool.metadata.generation)
- celExpr: noPool.status.parentIDs['pool_id'] == noPoolPool.status.id
- celExpr: noSubnet.status.id != ''
- celExpr: noSubnet.status.conditions.all(c, c.observedGeneration == noSubnet.metadata.generation)
- celExpr: noSubnet.status.parentIDs['pool_id'] == noSubnetPool.status.id
- celExpr: noSubnet.status.resource.subnetID == noSubnetSubnet.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.parentIDs['pool_id'] == noSecretPool.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-pool
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-dependency-no-pool
    address: 192.168.200.20
    protocolPort: 8080
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-subnet
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-dependency-no-subnet
    address: 192.168.200.20
    protocolPort: 8080
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: member-dependency-no-secret
    address: 192.168.200.20
    protocolPort: 8080
