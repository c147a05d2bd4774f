apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    vipSubnetRef: loadbalancer-dependency-no-vip-subnet-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    vipNetworkRef: loadbalancer-dependency-no-vip-network-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-vip-port
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    vipPortRef: loadbalancer-dependency-no-vip-port-port
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-flavor
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorRef: loadbalancer-dependency-no-flavor-loadbalancerflavor
    vipSubnetRef: loadbalancer-dependency-no-flavor-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    projectRef: loadbalancer-dependency-no-project-project
    vipSubnetRef: loadbalancer-dependency-no-project-subnet
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: loadbalancer-dependency
    cloudName: openstack-admin
  resource:
    vipSubnetRef: loadbalancer-dependency-no-secret-subnet
