apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
  - { apiVersion: loadbalancer.harvesterhci.io/v1beta1, kind: LoadBalancer, namespace: default, name: slow-delete, ref: remote }
assertAll:
  - celExpr: "remote.spec.backendServerSelector == {'app': ['web']}"
