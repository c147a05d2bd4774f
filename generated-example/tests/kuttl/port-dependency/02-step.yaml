apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete networks.openstack.k-orc.cloud/port-dependency-no-network-network --wait=false
  namespaced: true
- command: kubectl delete subnets.openstack.k-orc.cloud/port-dependency-no-addresses-subnet-subnet --wait=false
  namespaced: true
- command: kubectl delete projects.openstack.k-orc.cloud/port-dependency-no-project-project --wait=false
  namespaced: true
- command: kubectl delete secret port-dependency --wait=false
  namespaced: true
