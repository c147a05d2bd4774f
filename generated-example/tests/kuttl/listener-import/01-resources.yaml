apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: listener-import-external-not-this-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by listener-import
    adminStateUp: false
    connectionLimit: 1000
    loadBalancerRef: listener-import-decoy-loadbalancer
    protocol: HTTP
    protocolPort: 80
    tags:
    - blue
    - green
    timeoutClientData: 20000
    timeoutMemberConnect: 2000
    timeoutMemberData: 20000
    timeoutTCPInspect: 100
