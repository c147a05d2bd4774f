# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-dependency-no-listener-listener
  ref: noListenerListener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: pool-dependency-no-load-balancer-loadbalancer
  ref: noLoadBalancerLoadbalancer
- apiVersion: v1
  kind: Secret
  name: pool-dependency
  ref: secret
assertAll:
- celExpr: has(noListenerListener.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/pool' in noListenerListener.metadata.finalizers"
- celExpr: has(noLoadBalancerLoadbalancer.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/pool' in noLoadBalancerLoadbalancer.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/pool' in secret.metadata.finalizers"
