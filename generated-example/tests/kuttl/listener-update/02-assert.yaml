# The first manifest replaces the object, and the changes are undone.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-update-loadbalancer
  ref: loadbalancer
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.loadBalancerID == loadbalancer.status.id
- celExpr: "!has(subject.status.resource.timeoutClientData) || subject.status.resource.timeoutClientData != 20000"
- celExpr: "!has(subject.status.resource.timeoutMemberConnect) || subject.status.resource.timeoutMemberConnect != 2000"
- celExpr: "!has(subject.status.resource.timeoutMemberData) || subject.status.resource.timeoutMemberData != 20000"
- celExpr: "!has(subject.status.resource.timeoutTCPInspect) || subject.status.resource.timeoutTCPInspect != 100"
- celExpr: "!has(subject.status.resource.description)"
- celExpr: "!has(subject.status.resource.allowedCIDRs)"
- celExpr: "!has(subject.status.resource.insertHeaders)"
- celExpr: "!has(subject.status.resource.sniContainerURLs)"
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-update
    adminStateUp: true
    connectionLimit: -1
    protocol: HTTP
    protocolPort: 80
