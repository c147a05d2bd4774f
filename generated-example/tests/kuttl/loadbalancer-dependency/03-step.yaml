apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-vip-subnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-vip-network
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-vip-port
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-flavor
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-project
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: loadbalancer-dependency-no-secret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: loadbalancer-dependency-no-vip-network-subnet
