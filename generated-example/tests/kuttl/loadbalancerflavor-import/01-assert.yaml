# A near match settles, and the import goes on waiting.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavor
  name: loadbalancerflavor-import-external-not-this-one
  ref: externalNotThisOne
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-import-decoy-loadbalancerflavorprofile
  ref: decoyLoadbalancerflavorprofile
assertAll:
- celExpr: externalNotThisOne.status.id != ''
- celExpr: externalNotThisOne.status.conditions.all(c, c.observedGeneration == externalNotThisOne.metadata.generation)
- celExpr: externalNotThisOne.status.resource.flavorProfileID == decoyLoadbalancerflavorprofile.status.id
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import-external-not-this-one
status:
  conditions:
  - type: Available
    status: "True"
    reason: Success
  - type: Progressing
    status: "False"
    reason: Success
  resource:
    name: loadbalancerflavor-import-external-not-this-one
    description: Made by loadbalancerflavor-import
    enabled: false
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancerFlavor
metadata:
  name: loadbalancerflavor-import
status:
  conditions:
  - type: Available
    status: "False"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
  - type: Progressing
    status: "True"
    reason: Progressing
    message: Waiting for OpenStack resource to be created externally
