apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-import-external-not-this-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by pool-import
    adminStateUp: false
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-import-decoy-listener
    protocol: HTTP
    tags:
    - blue
    - green
