apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- command: kubectl delete loadbalancerflavorprofiles.openstack.k-orc.cloud/loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile --wait=false
  namespaced: true
- command: kubectl delete secret loadbalancerflavor-dependency --wait=false
  namespaced: true
