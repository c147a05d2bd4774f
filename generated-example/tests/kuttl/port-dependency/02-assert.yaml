# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-dependency-no-network-network
  ref: noNetworkNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: port-dependency-no-addresses-subnet-subnet
  ref: noAddressesSubnetSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: port-dependency-no-project-project
  ref: noProjectProject
- apiVersion: v1
  kind: Secret
  name: port-dependency
  ref: secret
assertAll:
- celExpr: has(noNetworkNetwork.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/port' in noNetworkNetwork.metadata.finalizers"
- celExpr: has(noAddressesSubnetSubnet.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/port' in noAddressesSubnetSubnet.metadata.finalizers"
- celExpr: has(noProjectProject.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/port' in noProjectProject.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/port' in secret.metadata.finalizers"
