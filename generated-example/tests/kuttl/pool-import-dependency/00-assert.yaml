# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Listener/pool-import-dependency-listener to be ready
      Waiting for LoadBalancer/pool-import-dependency-loadbalancer to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Listener/pool-import-dependency-listener to be ready
      Waiting for LoadBalancer/pool-import-dependency-loadbalancer to be ready
