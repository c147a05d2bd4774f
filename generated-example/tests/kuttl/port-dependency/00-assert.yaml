# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-network
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Network/port-dependency-no-network-network to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Network/port-dependency-no-network-network to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-addresses-subnet
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Subnet/port-dependency-no-addresses-subnet-subnet to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Subnet/port-dependency-no-addresses-subnet-subnet to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-project
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Project/port-dependency-no-project-project to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Project/port-dependency-no-project-project to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/port-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/port-dependency to be created
