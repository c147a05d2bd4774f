apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete listeners.openstack.k-orc.cloud/pool-dependency-no-listener-listener --wait=false
  namespaced: true
- command: kubectl delete loadbalancers.openstack.k-orc.cloud/pool-dependency-no-load-balancer-loadbalancer --wait=false
  namespaced: true
- command: kubectl delete secret pool-dependency --wait=false
  namespaced: true
