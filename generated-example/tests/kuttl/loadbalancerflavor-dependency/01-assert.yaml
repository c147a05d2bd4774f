# What was missing is created, and all settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-dependency-no-flavor-profile
  ref: noFlavorProfile
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile
  ref: noFlavorProfileLoadbalancerflavorprofile
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-dependency-no-secret
  ref: noSecret
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-dependency-no-secret-loadbalancerflavorprofile
  ref: noSecretLoadbalancerflavorprofile
assertAll:
- celExpr: noFlavorProfile.status.id != ''
- celExpr: noFlavorProfile.status.conditions.all(c, c.observedGeneration == noFlavorProfile.metadata.generation)
- celExpr: noFlavorProfile.status.resource.flavorProfileID == noFlavorProfileLoadbalancerflavorprofile.status.id
- celExpr: noSecret.status.id != ''
- celExpr: noSecret.status.conditions.all(c, c.observedGeneration == noSecret.metadata.generation)
- celExpr: noSecret.status.resource.flavorProfileID == noSecretLoadbalancerflavorprofile.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-dependency-no-flavor-profile
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-dependency-no-flavor-profile
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-dependency-no-secret
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-dependency-no-secret
