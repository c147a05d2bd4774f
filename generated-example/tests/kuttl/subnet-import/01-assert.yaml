# A near match settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-external-not-this-one
  ref: externalNotThisOne
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-import-decoy-network
  ref: decoyNetwork
assertAll:
- celExpr: externalNotThisOne.status.id != ''
- celExpr: externalNotThisOne.status.conditions.all(c, c.observedGeneration == externalNotThisOne.metadata.generation)
- celExpr: externalNotThisOne.status.resource.networkID == decoyNetwork.status.id
- celExpr: size(externalNotThisOne.status.resource.tags) == 2 && ["blue","green"].all(item, item in externalNotThisOne.status.resource.tags)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-external-not-this-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-import-external-not-this-one
    description: Made by subnet-import
    cidr: 192.168.200.0/24
    enableDHCP: false
    ipVersion: 4
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import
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
