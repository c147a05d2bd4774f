apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-dependency-no-flavor-profile
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-dependency-no-secret
