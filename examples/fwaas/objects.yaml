apiVersion: openstack.k-orc.cloud/v1alpha1
kind: FirewallPolicy
metadata:
  name: edge
spec:
  cloudCredentialsRef: {secretName: openstack-clouds, cloudName: openstack}
  resource:
    firewallRuleRefs: [web, rest]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: FirewallRule
metadata:
  name: web
spec:
  cloudCredentialsRef: {secretName: openstack-clouds, cloudName: openstack}
  resource: {action: allow, protocol: tcp, destinationPort: "443", sourceIPAddress: 192.0.2.0/24}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: FirewallRule
metadata:
  name: rest
spec:
  cloudCredentialsRef: {secretName: openstack-clouds, cloudName: openstack}
  resource: {action: deny}
