apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: subnet-update-network
    description: Made by subnet-update
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    dnsNameservers:
    - 192.0.2.53
    - 192.0.2.1
    enableDHCP: false
    hostRoutes:
    - destination: 10.1.0.0/24
      nextHop: 192.168.200.2
    gateway:
      type: IP
      ip: 192.168.200.1
    tags:
    - blue
    - green
    name: subnet-update-updated
