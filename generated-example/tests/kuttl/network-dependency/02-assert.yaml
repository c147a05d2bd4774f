# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: network-dependency-no-project-project
  ref: noProjectProject
- apiVersion: v1
  kind: Secret
  name: network-dependency
  ref: secret
assertAll:
- celExpr: has(noProjectProject.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/network' in noProjectProject.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/network' in secret.metadata.finalizers"
