apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    loadBalancerRef: listener-update-loadbalancer
    protocol: HTTP
    protocolPort: 80
    description: Made by listener-update
    adminStateUp: false
    allowedCIDRs:
    - 10.1.0.0/24
    connectionLimit: 1000
    insertHeaders:
      X-Forwarded-For: "true"
    tags:
    - blue
    - green
    timeoutClientData: 20000
    timeoutMemberConnect: 2000
    timeoutMemberData: 20000
    timeoutTCPInspect: 100
    name: listener-update-updated
