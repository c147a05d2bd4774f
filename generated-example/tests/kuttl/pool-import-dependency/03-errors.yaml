# What the filter names is deleted, and goes at once: imports set no guard.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: pool-import-dependency-listener
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: pool-import-dependency-loadbalancer
