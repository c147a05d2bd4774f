# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: healthmonitor-dependency-no-pool-pool
---
apiVersion: v1
kind: Secret
metadata:
  name: healthmonitor-dependency
