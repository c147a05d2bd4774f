# The credentials Secret cannot go while the object uses it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: v1
  kind: Secret
  name: openstack-clouds
  ref: secret
assertAll:
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/member' in secret.metadata.finalizers"
