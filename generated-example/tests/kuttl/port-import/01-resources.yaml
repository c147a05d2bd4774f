apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-import-external-not-this-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by port-import
    adminStateUp: false
    macAddress: fa:16:3e:23:fd:d7
    networkRef: port-import-decoy-network
    tags:
    - blue
    - green
