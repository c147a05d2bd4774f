apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by network-update
    adminStateUp: false
    mtu: 1400
    portSecurityEnabled: false
    external: true
    shared: true
    tags:
    - blue
    - green
    name: network-update-updated
