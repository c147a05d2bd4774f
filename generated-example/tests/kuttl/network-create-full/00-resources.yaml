apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by network-create-full
    adminStateUp: false
    dnsDomain: example.com.
    mtu: 1400
    portSecurityEnabled: false
    external: true
    shared: true
    projectRef: network-create-full-project
    tags:
    - blue
    - green
    name: network-create-full-override
