apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-error-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: listener-import-error-one-loadbalancer
    protocol: HTTP
    protocolPort: 80
    description: listener-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-error-two
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: listener-import-error-two-loadbalancer
    protocol: HTTP
    protocolPort: 80
    description: listener-import-error
