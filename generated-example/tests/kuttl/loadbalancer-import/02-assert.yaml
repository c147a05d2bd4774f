# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-import-external-subnet
  ref: externalSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.resource.vipSubnetID == externalSubnet.status.id
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-import-external
    description: Made by loadbalancer-import
    adminStateUp: false
    provider: amphora
    vipAddress: 192.168.200.50
