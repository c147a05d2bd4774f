# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Pool/healthmonitor-import-dependency-pool to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Pool/healthmonitor-import-dependency-pool to be ready
