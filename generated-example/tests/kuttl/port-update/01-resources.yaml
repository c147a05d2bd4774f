apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    networkRef: port-update-network
    description: Made by port-update
    adminStateUp: false
    allowedAddressPairs:
    - ip: 192.168.3.1
      mac: fa:16:3e:23:fd:d8
    vnicType: macvtap
    dnsName: first
    addresses:
    - ip: 192.168.200.50
      subnetRef: port-update-subnet
    tags:
    - blue
    - green
    trustedVIF: true
    portSecurity: Enabled
    name: port-update-updated
