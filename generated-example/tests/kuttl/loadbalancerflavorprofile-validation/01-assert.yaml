# Each invalid change is rejected, with a message that says why.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancerflavorprofile-validation
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for Secret/absent to be created
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for Secret/absent to be created
