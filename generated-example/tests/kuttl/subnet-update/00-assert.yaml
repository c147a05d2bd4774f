# An object with only what is required settles.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-update-network
  ref: network
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.networkID == network.status.id
- celExpr: "!has(subject.status.resource.description)"
- celExpr: "!has(subject.status.resource.dnsNameservers)"
- celExpr: "!has(subject.status.resource.hostRoutes)"
- celExpr: "!has(subject.status.resource.serviceTypes)"
- celExpr: "!has(subject.status.resource.tags)"
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-update
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-update
    cidr: 192.168.200.0/24
    ipVersion: 4
