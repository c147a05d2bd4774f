# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: network-import-external
    description: Made by network-import
    adminStateUp: false
    mtu: 1400
    external: true
    shared: true
