# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-dependency-no-vip-subnet-subnet
  ref: noVIPSubnetSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: loadbalancer-dependency-no-vip-network-network
  ref: noVIPNetworkNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: loadbalancer-dependency-no-vip-port-port
  ref: noVIPPortPort
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancer-dependency-no-flavor-loadbalancerflavor
  ref: noFlavorLoadbalancerflavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: loadbalancer-dependency-no-project-project
  ref: noProjectProject
- apiVersion: v1
  kind: Secret
  name: loadbalancer-dependency
  ref: secret
assertAll:
- celExpr: has(noVIPSubnetSubnet.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancer' in noVIPSubnetSubnet.metadata.finalizers"
- celExpr: has(noVIPNetworkNetwork.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancer' in noVIPNetworkNetwork.metadata.finalizers"
- celExpr: has(noVIPPortPort.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancer' in noVIPPortPort.metadata.finalizers"
- celExpr: has(noFlavorLoadbalancerflavor.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancer' in noFlavorLoadbalancerflavor.metadata.finalizers"
- celExpr: has(noProjectProject.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancer' in noProjectProject.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancer' in secret.metadata.finalizers"
