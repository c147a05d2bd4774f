apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-dependency-no-flavor-profile
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: loadbalancerflavor-dependency
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancerflavor-dependency-no-secret-loadbalancerflavorprofile
