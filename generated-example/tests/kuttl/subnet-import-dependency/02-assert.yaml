# The true parents and resource are created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-dependency
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-import-dependency-external-network
  ref: externalNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: subnet-import-dependency-external-project
  ref: externalProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-import-dependency-external
  ref: external
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.networkID == externalNetwork.status.id
- celExpr: subject.status.resource.projectID == externalProject.status.id
- celExpr: subject.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import-dependency
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-import-dependency-external
    description: subnet-import-dependency
    cidr: 192.168.200.0/24
    ipVersion: 4
