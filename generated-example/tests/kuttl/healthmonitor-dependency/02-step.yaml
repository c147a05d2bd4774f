apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete pools.openstack.k-orc.cloud/healthmonitor-dependency-no-pool-pool --wait=false
  namespaced: true
- command: kubectl delete secret healthmonitor-dependency --wait=false
  namespaced: true
