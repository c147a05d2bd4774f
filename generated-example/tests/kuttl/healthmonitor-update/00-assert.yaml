# An object with only what is required settles.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-update-pool
  ref: pool
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.poolID == pool.status.id
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-update
    delay: 10
    maxRetries: 3
    timeout: 5
    type: HTTP
