apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    loadBalancerRef: listener-validation-loadbalancer
    protocol: HTTP
    protocolPort: 80
