# The first manifest replaces the object, and the changes are undone.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-update-network
  ref: network
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.networkID == network.status.id
- celExpr: "!has(subject.status.resource.description)"
- celExpr: "!has(subject.status.resource.allowedAddressPairs)"
- celExpr: "!has(subject.status.resource.dnsDomain)"
- celExpr: "!has(subject.status.resource.dnsName)"
- celExpr: "!has(subject.status.resource.fixedIPs)"
- celExpr: "!has(subject.status.resource.securityGroups)"
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-update
    adminStateUp: true
    vnicType: macvtap
    trustedVIF: true
