apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancer-import-dependency-external-loadbalancerflavorprofile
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
  name: loadbalancer-import-dependency-external-loadbalancerflavor
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorProfileRef: loadbalancer-import-dependency-external-loadbalancerflavorprofile
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: loadbalancer-import-dependency-external-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: loadbalancer-import-dependency-external-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: loadbalancer-import-dependency-external-subnet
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
    networkRef: loadbalancer-import-dependency-external-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: loadbalancer-import-dependency-external-port
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    addresses:
    - ip: 192.168.200.50
      subnetRef: loadbalancer-import-dependency-external-subnet
    networkRef: loadbalancer-import-dependency-external-network
