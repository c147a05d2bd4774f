# Two resources that look alike settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-error-one
  ref: one
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-error-one-loadbalancer
  ref: oneLoadbalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-error-two
  ref: two
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-error-two-loadbalancer
  ref: twoLoadbalancer
assertAll:
- celExpr: one.status.id != ''
- celExpr: one.status.conditions.all(c, c.observedGeneration == one.metadata.generation)
- celExpr: one.status.resource.loadBalancerID == oneLoadbalancer.status.id
- celExpr: two.status.id != ''
- celExpr: two.status.conditions.all(c, c.observedGeneration == two.metadata.generation)
- celExpr: two.status.resource.loadBalancerID == twoLoadbalancer.status.id
- celExpr: one.status.id != two.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-error-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-import-error-one
    description: listener-import-error
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-error-two
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-import-error-two
    description: listener-import-error
    protocol: HTTP
    protocolPort: 80
