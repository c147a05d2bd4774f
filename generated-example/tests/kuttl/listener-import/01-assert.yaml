# A near match settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-external-not-this-one
  ref: externalNotThisOne
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-decoy-loadbalancer
  ref: decoyLoadbalancer
assertAll:
- celExpr: externalNotThisOne.status.id != ''
- celExpr: externalNotThisOne.status.conditions.all(c, c.observedGeneration == externalNotThisOne.metadata.generation)
- celExpr: externalNotThisOne.status.resource.loadBalancerID == decoyLoadbalancer.status.id
- celExpr: size(externalNotThisOne.status.resource.tags) == 2 && ["blue","green"].all(item, item in externalNotThisOne.status.resource.tags)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-external-not-this-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-import-external-not-this-one
    description: Made by listener-import
    adminStateUp: false
    connectionLimit: 1000
    protocol: HTTP
    protocolPort: 80
    timeoutClientData: 20000
    timeoutMemberConnect: 2000
    timeoutMemberData: 20000
    timeoutTCPInspect: 100
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import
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
