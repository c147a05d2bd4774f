# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: listener-dependency-no-load-balancer-loadbalancer
  ref: noLoadBalancerLoadbalancer
- apiVersion: v1
  kind: Secret
  name: listener-dependency
  ref: secret
assertAll:
- celExpr: has(noLoadBalancerLoadbalancer.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/listener' in noLoadBalancerLoadbalancer.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/listener' in secret.metadata.finalizers"
