# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-dependency-no-pool-pool
  ref: noPoolPool
- apiVersion: v1
  kind: Secret
  name: healthmonitor-dependency
  ref: secret
assertAll:
- celExpr: has(noPoolPool.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/healthmonitor' in noPoolPool.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/healthmonitor' in secret.metadata.finalizers"
