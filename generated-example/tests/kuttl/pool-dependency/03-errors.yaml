# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: pool-dependency-no-listener-listener
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: pool-dependency-no-load-balancer-loadbalancer
---
apiVersion: v1
kind: Secret
metadata:
  name: pool-dependency
