# Every mutable field is changed, and the status follows.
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
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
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
    name: subnet-update-updated
    description: Made by subnet-update
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    dnsNameservers:
    - 192.0.2.53
    - 192.0.2.1
    enableDHCP: false
    hostRoutes:
    - destination: 10.1.0.0/24
      nextHop: 192.168.200.2
    ipVersion: 4
