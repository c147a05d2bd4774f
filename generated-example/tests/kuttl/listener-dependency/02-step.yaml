apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete loadbalancers.openstack.k-orc.cloud/listener-dependency-no-load-balancer-loadbalancer --wait=false
  namespaced: true
- command: kubectl delete secret listener-dependency --wait=false
  namespaced: true
