apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete subnets.openstack.k-orc.cloud/loadbalancer-dependency-no-vip-subnet-subnet --wait=false
  namespaced: true
- command: kubectl delete networks.openstack.k-orc.cloud/loadbalancer-dependency-no-vip-network-network --wait=false
  namespaced: true
- command: kubectl delete ports.openstack.k-orc.cloud/loadbalancer-dependency-no-vip-port-port --wait=false
  namespaced: true
- command: kubectl delete loadbalancerflavors.openstack.k-orc.cloud/loadbalancer-dependency-no-flavor-loadbalancerflavor --wait=false
  namespaced: true
- command: kubectl delete projects.openstack.k-orc.cloud/loadbalancer-dependency-no-project-project --wait=false
  namespaced: true
- command: kubectl delete secret loadbalancer-dependency --wait=false
  namespaced: true
