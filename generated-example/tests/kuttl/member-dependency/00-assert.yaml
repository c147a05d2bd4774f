# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-pool
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Pool/member-dependency-no-pool-pool to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Pool/member-dependency-no-pool-pool to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-subnet
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Pool/member-dependency-no-subnet-pool to be ready
      Waiting for Subnet/member-dependency-no-subnet-subnet to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Pool/member-dependency-no-subnet-pool to be ready
      Waiting for Subnet/member-dependency-no-subnet-subnet to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/member-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/member-dependency to be created
