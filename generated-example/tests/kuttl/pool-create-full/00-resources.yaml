apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: pool-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by pool-create-full
    adminStateUp: false
    lbAlgorithm: ROUND_ROBIN
    listenerRef: pool-create-full-listener
    loadBalancerRef: pool-create-full-loadbalancer
    protocol: HTTP
    sessionPersistence:
      cookieName: session
      type: APP_COOKIE
    tags:
    - blue
    - green
    name: pool-create-full-override
