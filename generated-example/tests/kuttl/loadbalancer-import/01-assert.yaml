# A near match settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-import-external-not-this-one
  ref: externalNotThisOne
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-import-decoy-subnet
  ref: decoySubnet
assertAll:
- celExpr: externalNotThisOne.status.id != ''
- celExpr: externalNotThisOne.status.conditions.all(c, c.observedGeneration == externalNotThisOne.metadata.generation)
- celExpr: size(externalNotThisOne.status.resource.tags) == 2 && ["blue","green"].all(item, item in externalNotThisOne.status.resource.tags)
- celExpr: externalNotThisOne.status.resource.vipSubnetID == decoySubnet.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-external-not-this-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancer-import-external-not-this-one
    description: Made by loadbalancer-import
    adminStateUp: false
    provider: amphora
    vipAddress: 192.168.200.50
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
