# The true parents and resource are created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import-dependency
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancer-import-dependency-external-loadbalancerflavor
  ref: externalLoadbalancerflavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: loadbalancer-import-dependency-external-project
  ref: externalProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: loadbalancer-import-dependency-external-network
  ref: externalNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: loadbalancer-import-dependency-external-port
  ref: externalPort
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-import-dependency-external-subnet
  ref: externalSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import-dependency-external
  ref: external
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.flavorID == externalLoadbalancerflavor.status.id
- celExpr: subject.status.resource.projectID == externalProject.status.id
- celExpr: subject.status.resource.vipNetworkID == externalNetwork.status.id
- celExpr: subject.status.resource.vipPortID == externalPort.status.id
- celExpr: subject.status.resource.vipSubnetID == externalSubnet.status.id
- celExpr: subject.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-import-dependency-external
    description: loadbalancer-import-dependency
