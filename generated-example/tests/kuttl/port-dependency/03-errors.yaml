# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: port-dependency-no-network-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: port-dependency-no-addresses-subnet-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: port-dependency-no-project-project
---
apiVersion: v1
kind: Secret
metadata:
  name: port-dependency
