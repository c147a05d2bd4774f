# An object with every field settles, and its status mirrors its spec.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-create-full
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancer-create-full-loadbalancerflavor
  ref: loadbalancerflavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: loadbalancer-create-full-project
  ref: project
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: loadbalancer-create-full-network
  ref: network
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: loadbalancer-create-full-port
  ref: port
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-create-full-subnet
  ref: subnet
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.flavorID == loadbalancerflavor.status.id
- celExpr: subject.status.resource.projectID == project.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.resource.vipNetworkID == network.status.id
- celExpr: subject.status.resource.vipPortID == port.status.id
- celExpr: subject.status.resource.vipSubnetID == subnet.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-create-full
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-create-full-override
    description: Made by loadbalancer-create-full
    adminStateUp: false
    provider: amphora
    vipAddress: 192.168.200.50
