apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency-decoy
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorRef: loadbalancer-import-dependency-decoy-loadbalancerflavor
    projectRef: loadbalancer-import-dependency-decoy-project
    vipNetworkRef: loadbalancer-import-dependency-decoy-network
    vipPortRef: loadbalancer-import-dependency-decoy-port
    vipSubnetRef: loadbalancer-import-dependency-decoy-subnet
    description: loadbalancer-import-dependency
