# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for LoadBalancer/listener-import-dependency-loadbalancer to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for LoadBalancer/listener-import-dependency-loadbalancer to be ready
