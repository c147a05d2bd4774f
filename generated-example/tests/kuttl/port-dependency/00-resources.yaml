apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-network
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    networkRef: port-dependency-no-network-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-addresses-subnet
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    addresses:
    - ip: 192.168.200.50
      subnetRef: port-dependency-no-addresses-subnet-subnet
    networkRef: port-dependency-no-addresses-subnet-network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-project
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack-admin
  resource:
    networkRef: port-dependency-no-project-network
    projectRef: port-dependency-no-project-project
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: port-dependency-no-secret
spec:
  cloudCredentialsRef:
    secretName: port-dependency
    cloudName: openstack-admin
  resource:
    networkRef: port-dependency-no-secret-network
