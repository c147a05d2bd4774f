apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency-external
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    flavorRef: loadbalancer-import-dependency-external-loadbalancerflavor
    projectRef: loadbalancer-import-dependency-external-project
    vipNetworkRef: loadbalancer-import-dependency-external-network
    vipPortRef: loadbalancer-import-dependency-external-port
    vipSubnetRef: loadbalancer-import-dependency-external-subnet
    description: loadbalancer-import-dependency
