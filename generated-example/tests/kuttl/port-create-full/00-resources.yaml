apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by port-create-full
    adminStateUp: false
    allowedAddressPairs:
    - ip: 192.168.3.1
      mac: fa:16:3e:23:fd:d8
    vnicType: macvtap
    dnsName: first
    addresses:
    - ip: 192.168.200.50
      subnetRef: port-create-full-subnet
    macAddress: fa:16:3e:23:fd:d7
    networkRef: port-create-full-network
    tags:
    - blue
    - green
    projectRef: port-create-full-project
    trustedVIF: true
    valueSpecs:
    - key: device_owner
      value: example
    portSecurity: Enabled
    name: port-create-full-override
