apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by pool-import
    adminStateUp: false
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-import-external-listener
    protocol: HTTP
    tags:
    - blue
    - green
