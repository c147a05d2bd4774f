# A resource under other parents settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-import-dependency-decoy
  ref: decoy
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-import-dependency-decoy-loadbalancer
  ref: decoyLoadbalancer
assertAll:
- celExpr: decoy.status.id != ''
- celExpr: decoy.status.conditions.all(c, c.observedGeneration == decoy.metadata.generation)
- celExpr: decoy.status.resource.loadBalancerID == decoyLoadbalancer.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-dependency-decoy
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-import-dependency-decoy
    description: listener-import-dependency
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for LoadBalancer/listener-import-dependency-loadbalancer to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for LoadBalancer/listener-import-dependency-loadbalancer to be ready
