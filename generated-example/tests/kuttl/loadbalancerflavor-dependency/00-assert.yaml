# Each object lacks one dependency, and says which.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-dependency-no-flavor-profile
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for LoadBalancerFlavorProfile/loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for LoadBalancerFlavorProfile/loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile to be created
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/loadbalancerflavor-dependency to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/loadbalancerflavor-dependency to be created
