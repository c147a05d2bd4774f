apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-network
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-addresses-subnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-project
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-secret
