# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: listener-dependency-no-load-balancer-loadbalancer
---
apiVersion: v1
kind: Secret
metadata:
  name: listener-dependency
