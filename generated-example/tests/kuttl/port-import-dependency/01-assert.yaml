# A resource under other parents settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-import-dependency-decoy
  ref: decoy
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-import-dependency-decoy-network
  ref: decoyNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: port-import-dependency-decoy-project
  ref: decoyProject
assertAll:
- celExpr: decoy.status.id != ''
- celExpr: decoy.status.conditions.all(c, c.observedGeneration == decoy.metadata.generation)
- celExpr: decoy.status.resource.networkID == decoyNetwork.status.id
- celExpr: decoy.status.resource.projectID == decoyProject.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-dependency-decoy
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-import-dependency-decoy
    description: port-import-dependency
    adminStateUp: true
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Network/port-import-dependency-network to be ready
      Waiting for Project/port-import-dependency-project to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Network/port-import-dependency-network to be ready
      Waiting for Project/port-import-dependency-project to be ready
