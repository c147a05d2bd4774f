# An object with every field settles, and its status mirrors its spec.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-create-full
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: port-create-full-subnet
  ref: subnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-create-full-network
  ref: network
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: port-create-full-project
  ref: project
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.fixedIPs[0].subnetID == subnet.status.id
- celExpr: subject.status.resource.networkID == network.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
- celExpr: subject.status.resource.projectID == project.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-create-full
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-create-full-override
    description: Made by port-create-full
    adminStateUp: false
    allowedAddressPairs:
    - ip: 192.168.3.1
      mac: fa:16:3e:23:fd:d8
    vnicType: macvtap
    dnsName: first
    fixedIPs:
    - ip: 192.168.200.50
    macAddress: fa:16:3e:23:fd:d7
    trustedVIF: true
