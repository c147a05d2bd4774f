apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-dependency-no-network
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-dependency-no-project
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-dependency-no-secret
