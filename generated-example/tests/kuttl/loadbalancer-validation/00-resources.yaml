apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: loadbalancer-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    vipSubnetRef: loadbalancer-validation-subnet
