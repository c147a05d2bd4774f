# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-dependency-no-network-network
  ref: noNetworkNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: subnet-dependency-no-project-project
  ref: noProjectProject
- apiVersion: v1
  kind: Secret
  name: subnet-dependency
  ref: secret
assertAll:
- celExpr: has(noNetworkNetwork.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/subnet' in noNetworkNetwork.metadata.finalizers"
- celExpr: has(noProjectProject.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/subnet' in noProjectProject.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/subnet' in secret.metadata.finalizers"
