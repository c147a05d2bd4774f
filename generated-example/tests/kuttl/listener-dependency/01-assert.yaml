# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-dependency-no-load-balancer
  ref: noLoadBalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-dependency-no-load-balancer-loadbalancer
  ref: noLoadBalancerLoadbalancer
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: listener-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-dependency-no-secret-loadbalancer
  ref: noSecretLoadbalancer
assertAll:
- celExpr: noLoadBalancer.status.id != ''
- celExpr: noLoadBalancer.status.conditions.all(c, c.observedGeneration == noLoadBalancer.metadata.generation)
- celExpr: noLoadBalancer.status.resource.loadBalancerID == noLoadBalancerLoadbalancer.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.loadBalancerID == noSecretLoadbalancer.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-dependency-no-load-balancer
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-dependency-no-load-balancer
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: listener-dependency-no-secret
    protocol: HTTP
    protocolPort: 80
