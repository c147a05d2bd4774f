apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-import-dependency
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  managementPolicy: unmanaged
  import:
    filter:
      description: loadbalancer-import-dependency
      vipSubnetRef: loadbalancer-import-dependency-subnet
      vipNetworkRef: loadbalancer-import-dependency-network
      vipPortRef: loadbalancer-import-dependency-port
      flavorRef: loadbalancer-import-dependency-loadbalancerflavor
      projectRef: loadbalancer-import-dependency-project
