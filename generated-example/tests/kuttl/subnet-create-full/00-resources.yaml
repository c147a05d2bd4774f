apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by subnet-create-full
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    dnsNameservers:
    - 192.0.2.53
    - 192.0.2.1
    enableDHCP: false
    hostRoutes:
    - destination: 10.1.0.0/24
      nextHop: 192.168.200.2
    ipVersion: 4
    networkRef: subnet-create-full-network
    projectRef: subnet-create-full-project
    gateway:
      type: IP
      ip: 192.168.200.1
    tags:
    - blue
    - green
    name: subnet-create-full-override
