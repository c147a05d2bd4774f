# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-subnet
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Subnet/loadbalancer-dependency-no-vip-subnet-subnet to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Subnet/loadbalancer-dependency-no-vip-subnet-subnet to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-network
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Network/loadbalancer-dependency-no-vip-network-network to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Network/loadbalancer-dependency-no-vip-network-network to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-port
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Port/loadbalancer-dependency-no-vip-port-port to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Port/loadbalancer-dependency-no-vip-port-port to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-flavor
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for LoadBalancerFlavor/loadbalancer-dependency-no-flavor-loadbalancerflavor to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for LoadBalancerFlavor/loadbalancer-dependency-no-flavor-loadbalancerflavor to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-project
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Project/loadbalancer-dependency-no-project-project to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Project/loadbalancer-dependency-no-project-project to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/loadbalancer-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/loadbalancer-dependency to be created
