# An object with every field settles, and its status mirrors its spec.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-create-full
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-create-full-listener
  ref: listener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: pool-create-full-loadbalancer
  ref: loadbalancer
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.listenerID == listener.status.id
- celExpr: subject.status.resource.loadBalancerID == loadbalancer.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-create-full
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-create-full-override
    description: Made by pool-create-full
    adminStateUp: false
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
    sessionPersistence:
      cookieName: session
      type: APP_COOKIE
