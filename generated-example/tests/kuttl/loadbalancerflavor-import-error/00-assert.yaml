# Two resources that look alike settle.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-error-one
  ref: one
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-import-error-one-loadbalancerflavorprofile
  ref: oneLoadbalancerflavorprofile
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-error-two
  ref: two
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-import-error-two-loadbalancerflavorprofile
  ref: twoLoadbalancerflavorprofile
assertAll:
- celExpr: one.status.id != ''
- celExpr: one.status.conditions.all(c, c.observedGeneration == one.metadata.generation)
- celExpr: one.status.resource.flavorProfileID == oneLoadbalancerflavorprofile.status.id
- celExpr: two.status.id != ''
- celExpr: two.status.conditions.all(c, c.observedGeneration == two.metadata.generation)
- celExpr: two.status.resource.flavorProfileID == twoLoadbalancerflavorprofile.status.id
- celExpr: one.status.id != two.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import-error-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-import-error-one
    description: loadbalancerflavor-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import-error-two
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-import-error-two
    description: loadbalancerflavor-import-error
