# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-dependency-no-pool
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Pool/healthmonitor-dependency-no-pool-pool to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Pool/healthmonitor-dependency-no-pool-pool to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/healthmonitor-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/healthmonitor-dependency to be created
