# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-listener
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Listener/pool-dependency-no-listener-listener to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Listener/pool-dependency-no-listener-listener to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-load-balancer
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for LoadBalancer/pool-dependency-no-load-balancer-loadbalancer to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for LoadBalancer/pool-dependency-no-load-balancer-loadbalancer to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/pool-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/pool-dependency to be created
