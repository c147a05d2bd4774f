# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: network-dependency-no-project-project
---
apiVersion: v1
kind: Secret
metadata:
  name: network-dependency
