apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: listener-import-dependency-external-loadbalancer
    protocol: HTTP
    protocolPort: 80
    description: listener-import-dependency
