# The filter names imports that are waiting themselves, and says so.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: |-
      Waiting for Subnet/loadbalancer-import-dependency-subnet to be ready
      Waiting for Network/loadbalancer-import-dependency-network to be ready
      Waiting for Port/loadbalancer-import-dependency-port to be ready
      Waiting for LoadBalancerFlavor/loadbalancer-import-dependency-loadbalancerflavor to be ready
      Waiting for Project/loadbalancer-import-dependency-project to be ready
  - type: Progressing
    status: "True"
    reason: Progressing
    message: |-
      Waiting for Subnet/loadbalancer-import-dependency-subnet to be ready
      Waiting for Network/loadbalancer-import-dependency-network to be ready
      Waiting for Port/loadbalancer-import-dependency-port to be ready
      Waiting for LoadBalancerFlavor/loadbalancer-import-dependency-loadbalancerflavor to be ready
      Waiting for Project/loadbalancer-import-dependency-project to be ready
