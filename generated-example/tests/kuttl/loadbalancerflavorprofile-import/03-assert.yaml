# The same resource is imported by its ID.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavorprofile-import-by-id
  ref: byID
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavorprofile-import-external
  ref: external
assertAll:
- celExpr: byID.status.id != ''
- celExpr: byID.status.conditions.all(c, c.observedGeneration == byID.metadata.generation)
- celExpr: byID.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavorProfile
metadata:
  name: loadbalancerflavorprofile-import-by-id
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavorprofile-import-external
    flavorData: '{"loadbalancer_topology": "SINGLE"}'
    providerName: amphora
