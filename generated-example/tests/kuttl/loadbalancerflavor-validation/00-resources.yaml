apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancerflavor-validation-loadbalancerflavorprofile
