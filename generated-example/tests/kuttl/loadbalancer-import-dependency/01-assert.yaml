# A resource under other parents settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import-dependency-decoy
  ref: decoy
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancer-import-dependency-decoy-loadbalancerflavor
  ref: decoyLoadbalancerflavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: loadbalancer-import-dependency-decoy-project
  ref: decoyProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: loadbalancer-import-dependency-decoy-network
  ref: decoyNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: loadbalancer-import-dependency-decoy-port
  ref: decoyPort
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-import-dependency-decoy-subnet
  ref: decoySubnet
assertAll:
- celExpr: decoy.status.id != ''
- celExpr: decoy.status.conditions.all(c, c.observedGeneration == decoy.metadata.generation)
- celExpr: decoy.status.resource.flavorID == decoyLoadbalancerflavor.status.id
- celExpr: decoy.status.resource.projectID == decoyProject.status.id
- celExpr: decoy.status.resource.vipNetworkID == decoyNetwork.status.id
- celExpr: decoy.status.resource.vipPortID == decoyPort.status.id
- celExpr: decoy.status.resource.vipSubnetID == decoySubnet.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency-decoy
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-import-dependency-decoy
    description: loadbalancer-import-dependency
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Subnet/loadbalancer-import-dependency-subnet to be ready
      Waiting for Network/loadbalancer-import-dependency-network to be ready
      Waiting for Port/loadbalancer-import-dependency-port to be ready
      Waiting for LoadBalancerFlavor/loadbalancer-import-dependency-loadbalancerflavor to be ready
      Waiting for Project/loadbalancer-import-dependency-project to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Subnet/loadbalancer-import-dependency-subnet to be ready
      Waiting for Network/loadbalancer-import-dependency-network to be ready
      Waiting for Port/loadbalancer-import-dependency-port to be ready
      Waiting for LoadBalancerFlavor/loadbalancer-import-dependency-loadbalancerflavor to be ready
      Waiting for Project/loadbalancer-import-dependency-project to be ready
