# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-network
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Network/subnet-dependency-no-network-network to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Network/subnet-dependency-no-network-network to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-project
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Project/subnet-dependency-no-project-project to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Project/subnet-dependency-no-project-project to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/subnet-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/subnet-dependency to be created
