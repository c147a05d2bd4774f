# Their users are deleted, and so they go.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile
---
apiVersion: v1
kind: Secret
metadata:
  name: loadbalancerflavor-dependency
