# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-dependency-no-pool-pool
  ref: noPoolPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: member-dependency-no-subnet-subnet
  ref: noSubnetSubnet
- apiVersion: v1
  kind: Secret
  name: member-dependency
  ref: secret
assertAll:
- celExpr: has(noPoolPool.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/member' in noPoolPool.metadata.finalizers"
- celExpr: has(noSubnetSubnet.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/member' in noSubnetSubnet.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/member' in secret.metadata.finalizers"
