# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-import-external-pool
  ref: externalPool
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.poolID == externalPool.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-import-external
    adminStateUp: false
    delay: 10
    expectedCodes: "200-204"
    httpMethod: HEAD
    maxRetries: 3
    maxRetriesDown: 5
    timeout: 5
    type: HTTP
    urlPath: /healthz
