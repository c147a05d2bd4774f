apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete pools.openstack.k-orc.cloud/member-dependency-no-pool-pool --wait=false
  namespaced: true
- command: kubectl delete subnets.openstack.k-orc.cloud/member-dependency-no-subnet-subnet --wait=false
  namespaced: true
- command: kubectl delete secret member-dependency --wait=false
  namespaced: true
