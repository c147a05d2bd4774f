# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-external-loadbalancer
  ref: externalLoadbalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.loadBalancerID == externalLoadbalancer.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-import-external
    description: Made by listener-import
    adminStateUp: false
    connectionLimit: 1000
    protocol: HTTP
    protocolPort: 80
    timeoutClientData: 20000
    timeoutMemberConnect: 2000
    timeoutMemberData: 20000
    timeoutTCPInspect: 100
