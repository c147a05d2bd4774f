# The same resource is imported by its ID.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-by-id
  ref: byID
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-import-external-loadbalancerflavorprofile
  ref: externalLoadbalancerflavorprofile
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-external
  ref: external
assertAll:
- celExpr: byID.status.id != ''
- celExpr: byID.status.conditions.all(c, c.observedGeneration == byID.metadata.generation)
- celExpr: byID.status.resource.flavorProfileID == externalLoadbalancerflavorprofile.status.id
- celExpr: byID.status.id == external.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import-by-id
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-import-external
    description: Made by loadbalancerflavor-import
    enabled: false
