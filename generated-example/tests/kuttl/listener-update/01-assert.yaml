# Every mutable field is changed, and the status follows.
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
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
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
    name: listener-update-updated
    description: Made by listener-update
    adminStateUp: false
    allowedCIDRs:
    - 10.1.0.0/24
    connectionLimit: 1000
    insertHeaders:
      X-Forwarded-For: "true"
    protocol: HTTP
    protocolPort: 80
    timeoutClientData: 20000
    timeoutMemberConnect: 2000
    timeoutMemberData: 20000
    timeoutTCPInspect: 100
