# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: member-dependency-no-pool-pool
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: member-dependency-no-subnet-subnet
---
apiVersion: v1
kind: Secret
metadata:
  name: member-dependency
