apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: pool-import-dependency-listener
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: pool-import-dependency-external-listener
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: pool-import-dependency-loadbalancer
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: pool-import-dependency-external-loadbalancer
