apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    description: Made by loadbalancer-import
    adminStateUp: false
    provider: amphora
    tags:
    - blue
    - green
    vipAddress: 192.168.200.50
    vipSubnetRef: loadbalancer-import-external-subnet
