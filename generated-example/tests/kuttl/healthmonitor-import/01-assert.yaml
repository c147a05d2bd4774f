# A near match settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-external-not-this-one
  ref: externalNotThisOne
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: healthmonitor-import-decoy-pool
  ref: decoyPool
assertAll:
- celExpr: externalNotThisOne.status.id != ''
- celExpr: externalNotThisOne.status.conditions.all(c, c.observedGeneration == externalNotThisOne.metadata.generation)
- celExpr: externalNotThisOne.status.resource.poolID == decoyPool.status.id
- celExpr: size(externalNotThisOne.status.resource.tags) == 2 && ["blue","green"].all(item, item in externalNotThisOne.status.resource.tags)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-external-not-this-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: healthmonitor-import-external-not-this-one
    adminStateUp: false
    delay: 10
    expectedCodes: "200-204"
    httpMethod: HEAD
    maxRetries: 3
    maxRetriesDown: 5
    timeout: 5
    type: HTTP
    urlPath: /healthz
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
