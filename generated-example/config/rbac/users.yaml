# Kubernetes adds these to its roles `view`, `edit` and `admin`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: users-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: ["openstack.k-orc.cloud"]
    resources:
      - healthmonitors
      - listeners
      - loadbalancers
      - loadbalancerflavors
      - loadbalancerflavorprofiles
      - members
      - networks
      - pools
      - ports
      - projects
      - subnets
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: users-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: ["openstack.k-orc.cloud"]
    resources:
      - healthmonitors
      - listeners
      - loadbalancers
      - loadbalancerflavors
      - loadbalancerflavorprofiles
      - members
      - networks
      - pools
      - ports
      - projects
      - subnets
    verbs: [create, update, patch, delete, deletecollection, get, list, watch]
