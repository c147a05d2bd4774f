# Every mutable field is changed, and the status follows.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-update
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: port-update-subnet
  ref: subnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-update-network
  ref: network
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.fixedIPs[0].subnetID == subnet.status.id
- celExpr: subject.status.resource.networkID == network.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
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
    name: port-update-updated
    description: Made by port-update
    adminStateUp: false
    allowedAddressPairs:
    - ip: 192.168.3.1
      mac: fa:16:3e:23:fd:d8
    vnicType: macvtap
    dnsName: first
    fixedIPs:
    - ip: 192.168.200.50
    trustedVIF: true
