# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-dependency-no-pool
  ref: noPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-dependency-no-pool-pool
  ref: noPoolPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-dependency-no-secret-pool
  ref: noSecretPool
assertAll:
- celExpr: noPool.status.id != ''
- celExpr: noPool.status.conditions.all(c, c.observedGeneration == noPool.metadata.generation)
- celExpr: noPool.status.resource.poolID == noPoolPool.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.poolID == noSecretPool.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-dependency-no-pool
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-dependency-no-pool
    delay: 10
    maxRetries: 3
    timeout: 5
    type: HTTP
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-dependency-no-secret
    delay: 10
    maxRetries: 3
    timeout: 5
    type: HTTP
