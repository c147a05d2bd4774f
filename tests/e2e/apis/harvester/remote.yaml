# What the API server needs in order to play a Harvester-style API: two CRDs, and an account that may use only them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ippools.loadbalancer.harvesterhci.io
spec:
  group: loadbalancer.harvesterhci.io
  scope: Cluster
  names: { kind: IPPool, plural: ippools }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: Addresses that load balancers can be given.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [ranges, selector]
              properties:
                description: { type: string }
                ranges:
                  description: The addresses in the pool.
                  type: array
                  items:
                    type: object
                    required: [subnet]
                    properties:
                      subnet: { type: string, format: cidr }
                      rangeStart: { type: string, format: ipv4 }
                      rangeEnd: { type: string, format: ipv4 }
                      gateway: { type: string, format: ipv4 }
                selector:
                  description: Which load balancers may draw from the pool.
                  type: object
                  properties:
                    priority: { type: integer, format: int32 }
                    network: { type: string }
                    scope:
                      type: array
                      items:
                        type: object
                        properties:
                          project: { type: string }
                          namespace: { type: string }
                          guestCluster: { type: string }
            status:
              type: object
              properties:
                total: { type: integer }
                available: { type: integer }
                lastAllocated: { type: string }
                allocated: { type: object, additionalProperties: { type: string } }
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type: { type: string }
                      status: { type: string }
                      message: { type: string }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: loadbalancers.loadbalancer.harvesterhci.io
spec:
  group: loadbalancer.harvesterhci.io
  scope: Namespaced
  names: { kind: LoadBalancer, plural: loadbalancers }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: An address whose traffic is spread over virtual machines.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                description: { type: string }
                workloadType: { type: string, enum: [vm, cluster] }
                ipam: { type: string, enum: [pool, dhcp] }
                ipPool: { type: string, description: The pool that its address comes from. }
                listeners:
                  type: array
                  items:
                    type: object
                    required: [name, port, protocol, backendPort]
                    properties:
                      name: { type: string }
                      port: { type: integer, format: int32 }
                      protocol: { type: string }
                      backendPort: { type: integer, format: int32 }
                backendServerSelector:
                  type: object
                  additionalProperties: { type: array, items: { type: string } }
                healthCheck:
                  type: object
                  properties:
                    port: { type: integer }
                    successThreshold: { type: integer }
                    failureThreshold: { type: integer }
                    periodSeconds: { type: integer }
                    timeoutSeconds: { type: integer }
            status:
              type: object
              properties:
                address: { type: string }
                backendServers: { type: array, items: { type: string } }
                allocatedAddress:
                  type: object
                  properties:
                    ipPool: { type: string }
                    ip: { type: string }
                    mask: { type: string }
                    gateway: { type: string }
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type: { type: string }
                      status: { type: string }
                      message: { type: string }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: harvester-user, namespace: default }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: harvester-user }
rules:
  - apiGroups: [loadbalancer.harvesterhci.io]
    resources: [ippools, loadbalancers]
    verbs: [get, list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: harvester-user }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: harvester-user }
subjects: [{ kind: ServiceAccount, name: harvester-user, namespace: default }]
