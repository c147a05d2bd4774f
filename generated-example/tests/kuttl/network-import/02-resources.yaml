apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by network-import
    adminStateUp: false
    mtu: 1400
    external: true
    shared: true
    tags:
    - blue
    - green
