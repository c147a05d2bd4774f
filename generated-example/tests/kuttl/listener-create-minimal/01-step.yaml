apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete secret openstack-clouds --wait=false
  namespaced: true
