apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete projects.openstack.k-orc.cloud/network-dependency-no-project-project --wait=false
  namespaced: true
- command: kubectl delete secret network-dependency --wait=false
  namespaced: true
