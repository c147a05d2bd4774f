# An import that matches both stops, and says why.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancerflavorprofile-import-error
status:
  conditions:
  - type: Available
    status: "False"
    reason: InvalidConfiguration
    message: found more than one matching OpenStack resource during import
  - type: Progressing
    status: "False"
    reason: InvalidConfiguration
    message: found more than one matching OpenStack resource during import
