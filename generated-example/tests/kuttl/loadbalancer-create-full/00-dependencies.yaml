apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancer-create-full-loadbalancerflavorprofile
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorData: '{"loadbalancer_topology": "SINGLE"}'
    providerName: amphora
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancer-create-full-loadbalancerflavor
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancer-create-full-loadbalancerflavorprofile
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: loadbalancer-create-full-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-create-full-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-create-full-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    allocationPools:
    - end: 192.168.200.200
      start: 192.168.200.100
    cidr: 192.168.200.0/24
    ipVersion: 4
    networkRef: loadbalancer-create-full-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: loadbalancer-create-full-port
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    addresses:
    - ip: 192.168.200.50
      subnetRef: loadbalancer-create-full-subnet
    networkRef: loadbalancer-create-full-network
