apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancerflavorprofile-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack-admin
  resource:
    flavorData: '{"loadbalancer_topology": "SINGLE"}'
    providerName: amphora
