# The same resource is imported by its ID.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-by-id
  ref: byID
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-external-loadbalancer
  ref: externalLoadbalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-external
  ref: external
assertAll:
- celExpr: byID.status.id != ''
- celExpr: byID.status.conditions.all(c, c.observedGeneration == byID.metadata.generation)
- celExpr: byID.status.resource.loadBalancerID == externalLoadbalancer.status.id
- celExpr: size(byID.status.resource.tags) == 2 && ["blue","green"].all(item, item in byID.status.resource.tags)
- celExpr: byID.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-by-id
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
