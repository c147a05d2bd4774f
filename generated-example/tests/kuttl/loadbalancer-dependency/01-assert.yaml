# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-vip-subnet
  ref: noVIPSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-dependency-no-vip-subnet-subnet
  ref: noVIPSubnetSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-vip-network
  ref: noVIPNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: loadbalancer-dependency-no-vip-network-network
  ref: noVIPNetworkNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-vip-port
  ref: noVIPPort
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: loadbalancer-dependency-no-vip-port-port
  ref: noVIPPortPort
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-flavor
  ref: noFlavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancer-dependency-no-flavor-loadbalancerflavor
  ref: noFlavorLoadbalancerflavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-dependency-no-flavor-subnet
  ref: noFlavorSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-project
  ref: noProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: loadbalancer-dependency-no-project-project
  ref: noProjectProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-dependency-no-project-subnet
  ref: noProjectSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-dependency-no-secret-subnet
  ref: noSecretSubnet
assertAll:
- celExpr: noVIPSubnet.status.id != ''
- celExpr: noVIPSubnet.status.conditions.all(c, c.observedGeneration == noVIPSubnet.metadata.generation)
- celExpr: noVIPSubnet.status.resource.vipSubnetID == noVIPSubnetSubnet.status.id
- celExpr: noVIPNetwork.status.id != ''
- celExpr: noVIPNetwork.status.conditions.all(c, c.observedGeneration == noVIPNetwork.metadata.generation)
- celExpr: noVIPNetwork.status.resource.vipNetworkID == noVIPNetworkNetwork.status.id
- celExpr: noVIPPort.status.id != ''
- celExpr: noVIPPort.status.conditions.all(c, c.observedGeneration == noVIPPort.metadata.generation)
- celExpr: noVIPPort.status.resource.vipPortID == noVIPPortPort.status.id
- celExpr: noFlavor.status.id != ''
- celExpr: noFlavor.status.conditions.all(c, c.observedGeneration == noFlavor.metadata.generation)
- celExpr: noFlavor.status.resource.flavorID == noFlavorLoadbalancerflavor.status.id
- celExpr: noFlavor.status.resource.vipSubnetID == noFlavorSubnet.status.id
- celExpr: noProject.status.id != ''
- celExpr: noProject.status.conditions.all(c, c.observedGeneration == noProject.metadata.generation)
- celExpr: noProject.status.resource.projectID == noProjectProject.status.id
- celExpr: noProject.status.resource.vipSubnetID == noProjectSubnet.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.vipSubnetID == noSecretSubnet.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-subnet
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-dependency-no-vip-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-network
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-dependency-no-vip-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-port
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-dependency-no-vip-port
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-flavor
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-dependency-no-flavor
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-project
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-dependency-no-project
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-dependency-no-secret
