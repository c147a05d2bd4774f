# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-dependency-no-network
  ref: noNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-dependency-no-network-network
  ref: noNetworkNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-dependency-no-project
  ref: noProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-dependency-no-project-network
  ref: noProjectNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: subnet-dependency-no-project-project
  ref: noProjectProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: subnet-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: subnet-dependency-no-secret-network
  ref: noSecretNetwork
assertAll:
- celExpr: noNetwork.status.id != ''
- celExpr: noNetwork.status.conditions.all(c, c.observedGeneration == noNetwork.metadata.generation)
- celExpr: noNetwork.status.resource.networkID == noNetworkNetwork.status.id
- celExpr: noProject.status.id != ''
- celExpr: noProject.status.conditions.all(c, c.observedGeneration == noProject.metadata.generation)
- celExpr: noProject.status.resource.networkID == noProjectNetwork.status.id
- celExpr: noProject.status.resource.projectID == noProjectProject.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.networkID == noSecretNetwork.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-network
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-dependency-no-network
    cidr: 192.168.200.0/24
    ipVersion: 4
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-project
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-dependency-no-project
    cidr: 192.168.200.0/24
    ipVersion: 4
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: subnet-dependency-no-secret
    cidr: 192.168.200.0/24
    ipVersion: 4
