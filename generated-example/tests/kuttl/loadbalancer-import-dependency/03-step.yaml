apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-import-dependency-subnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: loadbalancer-import-dependency-network
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: loadbalancer-import-dependency-port
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancer-import-dependency-loadbalancerflavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: loadbalancer-import-dependency-project
