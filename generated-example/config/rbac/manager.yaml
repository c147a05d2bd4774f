# What the manager may do in every namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager
rules:
  # The kinds that it serves. It deletes an object only when that holds up the deletion of its own owner.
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
    verbs: [get, list, watch, patch, delete]
  - apiGroups: ["openstack.k-orc.cloud"]
    resources:
      - healthmonitors/status
      - listeners/status
      - loadbalancers/status
      - loadbalancerflavors/status
      - loadbalancerflavorprofiles/status
      - members/status
      - networks/status
      - pools/status
      - ports/status
      - projects/status
      - subnets/status
    verbs: [patch]
  # Kinds that another manager serves. This one reads them, and guards those in use with a finalizer.
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: [domains]
    verbs: [get, list, watch, patch]
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: [routers]
    verbs: [get, list, watch, patch]
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: [routerinterfaces]
    verbs: [get, list, watch, patch]
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: [securitygroups]
    verbs: [get, list, watch, patch]
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: [servers]
    verbs: [get, list, watch, patch]
  # Objects that it makes on behalf of others.
  - apiGroups: ["openstack.k-orc.cloud"]
    resources: [routerinterfaces]
    verbs: [create]
  # Credentials, which it also guards with a finalizer.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, patch, update]
  # What `spec.publish` names.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: manager
subjects:
  - kind: ServiceAccount
    name: manager
    namespace: system
