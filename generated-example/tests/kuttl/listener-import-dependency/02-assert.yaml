# The true parents and resource are created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-dependency
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-dependency-external-loadbalancer
  ref: externalLoadbalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-dependency-external
  ref: external
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.loadBalancerID == externalLoadbalancer.status.id
- celExpr: subject.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-dependency
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-import-dependency-external
    description: listener-import-dependency
    protocol: HTTP
    protocolPort: 80
