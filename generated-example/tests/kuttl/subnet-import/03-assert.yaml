# The same resource is imported by its ID.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-by-id
  ref: byID
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-import-external-network
  ref: externalNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-external
  ref: external
assertAll:
- celExpr: byID.status.id != ''
- celExpr: byID.status.conditions.all(c, c.observedGeneration == byID.metadata.generation)
- celExpr: byID.status.resource.networkID == externalNetwork.status.id
- celExpr: size(byID.status.resource.tags) == 2 && ["blue","green"].all(item, item in byID.status.resource.tags)
- celExpr: byID.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-by-id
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
