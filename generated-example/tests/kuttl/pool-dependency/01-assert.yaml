# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-dependency-no-listener
  ref: noListener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-dependency-no-listener-listener
  ref: noListenerListener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-dependency-no-load-balancer
  ref: noLoadBalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: pool-dependency-no-load-balancer-loadbalancer
  ref: noLoadBalancerLoadbalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-dependency-no-secret-listener
  ref: noSecretListener
assertAll:
- celExpr: noListener.status.id != ''
- celExpr: noListener.status.conditions.all(c, c.observedGeneration == noListener.metadata.generation)
- celExpr: noListener.status.resource.listenerID == noListenerListener.status.id
- celExpr: noLoadBalancer.status.id != ''
- celExpr: noLoadBalancer.status.conditions.all(c, c.observedGeneration == noLoadBalancer.metadata.generation)
- celExpr: noLoadBalancer.status.resource.loadBalancerID == noLoadBalancerLoadbalancer.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.listenerID == noSecretListener.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-listener
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-dependency-no-listener
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-load-balancer
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-dependency-no-load-balancer
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-dependency-no-secret
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
