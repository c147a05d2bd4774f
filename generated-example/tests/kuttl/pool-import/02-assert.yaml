# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Listener
  name: pool-import-external-listener
  ref: externalListener
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Pool
  name: pool-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.listenerID == externalListener.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: pool-import-external
    description: Made by pool-import
    adminStateUp: false
    lbAlgorithm: ROUND_ROBIN
    protocol: HTTP
