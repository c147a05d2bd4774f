# The true match is created, and the import settles on it.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-import-external-loadbalancerflavorprofile
  ref: externalLoadbalancerflavorprofile
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-external
  ref: external
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-external-not-this-one
  ref: externalNotThisOne
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.flavorProfileID == externalLoadbalancerflavorprofile.status.id
- celExpr: subject.status.id == external.status.id
- celExpr: external.status.id != externalNotThisOne.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import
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
