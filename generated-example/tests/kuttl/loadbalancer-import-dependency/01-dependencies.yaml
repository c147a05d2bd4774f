apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancer-import-dependency-decoy-loadbalancerflavorprofile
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
  name: loadbalancer-import-dependency-decoy-loadbalancerflavor
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancer-import-dependency-decoy-loadbalancerflavorprofile
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: loadbalancer-import-dependency-decoy-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-import-dependency-decoy-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-import-dependency-decoy-subnet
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
    networkRef: loadbalancer-import-dependency-decoy-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: loadbalancer-import-dependency-decoy-port
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    addresses:
    - ip: 192.168.200.50
      subnetRef: loadbalancer-import-dependency-decoy-subnet
    networkRef: loadbalancer-import-dependency-decoy-network
