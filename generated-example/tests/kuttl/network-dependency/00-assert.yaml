# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-dependency-no-project
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Project/network-dependency-no-project-project to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Project/network-dependency-no-project-project to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/network-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/network-dependency to be created
