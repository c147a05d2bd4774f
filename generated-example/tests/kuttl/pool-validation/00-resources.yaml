apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-validation-listener
    protocol: HTTP
