# The first manifest replaces the object, and the changes are undone.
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
- celExpr: '!has(subject.status.resource.domainName) || subject.status.resource.domainName != "www.example.com"'
- celExpr: '!has(subject.status.resource.expectedCodes) || subject.status.resource.expectedCodes != "200-204"'
- celExpr: '!has(subject.status.resource.httpMethod) || subject.status.resource.httpMethod != "HEAD"'
- celExpr: "!has(subject.status.resource.httpVersion) || subject.status.resource.httpVersion != 1.1"
- celExpr: '!has(subject.status.resource.urlPath) || subject.status.resource.urlPath != "/healthz"'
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
    adminStateUp: true
    delay: 10
    maxRetries: 3
    maxRetriesDown: 3
    timeout: 5
    type: HTTP
