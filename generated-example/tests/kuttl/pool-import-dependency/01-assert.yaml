# A resource under other parents settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-import-dependency-decoy
  ref: decoy
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-import-dependency-decoy-listener
  ref: decoyListener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: pool-import-dependency-decoy-loadbalancer
  ref: decoyLoadbalancer
assertAll:
- celExpr: decoy.status.id != ''
- celExpr: decoy.status.conditions.all(c, c.observedGeneration == decoy.metadata.generation)
- celExpr: decoy.status.resource.listenerID == decoyListener.status.id
- celExpr: decoy.status.resource.loadBalancerID == decoyLoadbalancer.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-dependency-decoy
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-import-dependency-decoy
    description: pool-import-dependency
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Listener/pool-import-dependency-listener to be ready
      Waiting for LoadBalancer/pool-import-dependency-loadbalancer to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Listener/pool-import-dependency-listener to be ready
      Waiting for LoadBalancer/pool-import-dependency-loadbalancer to be ready
