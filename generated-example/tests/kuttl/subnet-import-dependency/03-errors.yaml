# What the filter names is deleted, and goes at once: imports set no guard.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: subnet-import-dependency-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: subnet-import-dependency-project
