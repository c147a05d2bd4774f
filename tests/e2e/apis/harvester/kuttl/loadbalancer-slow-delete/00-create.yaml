apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
  - command: kubectl create secret generic harvester-credentials --from-file=${E2E_KUTTL_CREDENTIALS}
    namespaced: true
---
apiVersion: harvester.example.com/v1alpha1
kind: LoadBalancer
metadata: { name: slow-delete }
spec:
  cloudCredentialsRef: { secretName: harvester-credentials }
  resource:
    namespace: default
    backendServerSelector: { app: [web], tier: [front] }
