apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl replace -f 00-resources.yaml
  namespaced: true
