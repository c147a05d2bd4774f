# An object with every field settles, and its status mirrors its spec.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-create-full
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: network-create-full-project
  ref: project
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.projectID == project.status.id
- celExpr: size(subject.status.resource.tags) == 2 && ["blue","green"].all(item, item in subject.status.resource.tags)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-create-full
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: network-create-full-override
    description: Made by network-create-full
    adminStateUp: false
    dnsDomain: example.com.
    mtu: 1400
    portSecurityEnabled: false
    external: true
    shared: true
