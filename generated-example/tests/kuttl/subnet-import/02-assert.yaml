# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-import-external-network
  ref: externalNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.networkID == externalNetwork.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-import-external
    description: Made by subnet-import
    cidr: 192.168.200.0/24
    enableDHCP: false
    ipVersion: 4
