# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: subnet-dependency-no-network-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: subnet-dependency-no-project-project
---
apiVersion: v1
kind: Secret
metadata:
  name: subnet-dependency
