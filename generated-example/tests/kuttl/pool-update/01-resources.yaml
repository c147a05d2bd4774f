apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    lbAlgorithm: LEAST_CONNECTIONS
    listenerRef: pool-update-listener
    protocol: HTTP
    description: Made by pool-update
    adminStateUp: false
    sessionPersistence:
      cookieName: session
      type: APP_COOKIE
    tags:
    - blue
    - green
    name: pool-update-updated
