apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by listener-create-full
    adminStateUp: false
    allowedCIDRs:
    - 10.1.0.0/24
    connectionLimit: 1000
    insertHeaders:
      X-Forwarded-For: "true"
    loadBalancerRef: listener-create-full-loadbalancer
    protocol: HTTP
    protocolPort: 80
    tags:
    - blue
    - green
    timeoutClientData: 20000
    timeoutMemberConnect: 2000
    timeoutMemberData: 20000
    timeoutTCPInspect: 100
    name: listener-create-full-override
