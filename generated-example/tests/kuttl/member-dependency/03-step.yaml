apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-dependency-no-pool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-dependency-no-subnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Member
  name: member-dependency-no-secret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: member-dependency-no-subnet-pool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: member-dependency-no-subnet-listener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancer
  name: member-dependency-no-subnet-loadbalancer
