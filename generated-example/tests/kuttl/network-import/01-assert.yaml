# A near match settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: externalNotThisOne.status.id != ''
- celExpr: externalNotThisOne.status.conditions.all(c, c.observedGeneration == externalNotThisOne.metadata.generation)
- celExpr: size(externalNotThisOne.status.resource.tags) == 2 && ["blue","green"].all(item, item in externalNotThisOne.status.resource.tags)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-external-not-this-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: network-import-external-not-this-one
    description: Made by network-import
    adminStateUp: false
    mtu: 1400
    external: true
    shared: true
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import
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
