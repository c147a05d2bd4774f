# A resource under other parents settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-dependency-decoy
  ref: decoy
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-import-dependency-decoy-pool
  ref: decoyPool
assertAll:
- celExpr: decoy.status.id != ''
- celExpr: decoy.status.conditions.all(c, c.observedGeneration == decoy.metadata.generation)
- celExpr: decoy.status.resource.poolID == decoyPool.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-dependency-decoy
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-import-dependency-decoy
    delay: 10
    maxRetries: 3
    timeout: 5
    type: HTTP
---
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
