# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-network
  ref: noNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-dependency-no-network-network
  ref: noNetworkNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-addresses-subnet
  ref: noAddressesSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Subnet
  name: port-dependency-no-addresses-subnet-subnet
  ref: noAddressesSubnetSubnet
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-dependency-no-addresses-subnet-network
  ref: noAddressesSubnetNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-project
  ref: noProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-dependency-no-project-network
  ref: noProjectNetwork
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Project
  name: port-dependency-no-project-project
  ref: noProjectProject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Port
  name: port-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: Network
  name: port-dependency-no-secret-network
  ref: noSecretNetwork
assertAll:
- celExpr: noNetwork.status.id != ''
- celExpr: noNetwork.status.conditions.all(c, c.observedGeneration == noNetwork.metadata.generation)
- celExpr: noNetwork.status.resource.networkID == noNetworkNetwork.status.id
- celExpr: noAddressesSubnet.status.id != ''
- celExpr: noAddressesSubnet.status.conditions.all(c, c.observedGeneration == noAddressesSubnet.metadata.generation)
- celExpr: noAddressesSubnet.status.resource.fixedIPs[0].subnetID == noAddressesSubnetSubnet.status.id
- celExpr: noAddressesSubnet.status.resource.networkID == noAddressesSubnetNetwork.status.id
- celExpr: noProject.status.id != ''
- celExpr: noProject.status.conditions.all(c, c.observedGeneration == noProject.metadata.generation)
- celExpr: noProject.status.resource.networkID == noProjectNetwork.status.id
- celExpr: noProject.status.resource.projectID == noProjectProject.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.networkID == noSecretNetwork.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-network
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-dependency-no-network
    adminStateUp: true
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-addresses-subnet
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-dependency-no-addresses-subnet
    adminStateUp: true
    fixedIPs:
    - ip: 192.168.200.50
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-project
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-dependency-no-project
    adminStateUp: true
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: port-dependency-no-secret
    adminStateUp: true
