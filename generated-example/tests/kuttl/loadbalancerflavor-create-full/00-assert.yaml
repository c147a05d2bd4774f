# An object with every field settles, and its status mirrors its spec.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-create-full
  ref: subject
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-create-full-loadbalancerflavorprofile
  ref: loadbalancerflavorprofile
assertAll:
- celExpr: subject.status.id != ''
- celExpr: subject.status.conditions.all(c, c.observedGeneration == subject.metadata.generation)
- celExpr: subject.status.resource.flavorProfileID == loadbalancerflavorprofile.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-create-full
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-create-full-override
    description: Made by loadbalancerflavor-create-full
    enabled: false
