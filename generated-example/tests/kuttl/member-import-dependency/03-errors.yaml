# What the filter names is deleted, and goes at once: imports set no guard.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: member-import-dependency-pool
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: member-import-dependency-subnet
