# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-dependency-no-project
  ref: noProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: network-dependency-no-project-project
  ref: noProjectProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: network-dependency-no-secret
  ref: noSecret
assertAll:
- celExpr: noProject.status.id != ''
- celExpr: noProject.status.conditions.all(c, c.observedGeneration == noProject.metadata.generation)
- celExpr: noProject.status.resource.projectID == noProjectProject.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-dependency-no-project
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: network-dependency-no-project
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: network-dependency-no-secret
