# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-dependency-no-load-balancer
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for LoadBalancer/listener-dependency-no-load-balancer-loadbalancer to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for LoadBalancer/listener-dependency-no-load-balancer-loadbalancer to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/listener-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/listener-dependency to be created
