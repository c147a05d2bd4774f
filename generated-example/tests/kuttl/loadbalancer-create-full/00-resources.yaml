apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    description: Made by loadbalancer-create-full
    adminStateUp: false
    flavorRef: loadbalancer-create-full-loadbalancerflavor
    projectRef: loadbalancer-create-full-project
    provider: amphora
    tags:
    - blue
    - green
    vipAddress: 192.168.200.50
    vipNetworkRef: loadbalancer-create-full-network
    vipPortRef: loadbalancer-create-full-port
    vipSubnetRef: loadbalancer-create-full-subnet
    name: loadbalancer-create-full-override
