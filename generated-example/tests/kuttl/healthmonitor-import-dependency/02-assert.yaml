# The true parents and resource are created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-dependency
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-import-dependency-external-pool
  ref: externalPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-dependency-external
  ref: external
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.poolID == externalPool.status.id
- celExpr: subject.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-dependency
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-import-dependency-external
    delay: 10
    maxRetries: 3
    timeout: 5
    type: HTTP
