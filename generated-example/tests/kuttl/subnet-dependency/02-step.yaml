apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete networks.openstack.k-orc.cloud/subnet-dependency-no-network-network --wait=false
  namespaced: true
- command: kubectl delete projects.openstack.k-orc.cloud/subnet-dependency-no-project-project --wait=false
  namespaced: true
- command: kubectl delete secret subnet-dependency --wait=false
  namespaced: true
