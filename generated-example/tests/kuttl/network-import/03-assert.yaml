# The same resource is imported by its ID.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-import-by-id
  ref: byID
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-import-external
  ref: external
assertAll:
- celExpr: byID.status.id != ''
- celExpr: byID.status.conditions.all(c, c.observedGeneration == byID.metadata.generation)
- celExpr: size(byID.status.resource.tags) == 2 && ["blue","green"].all(item, item in byID.status.resource.tags)
- celExpr: byID.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-by-id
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
