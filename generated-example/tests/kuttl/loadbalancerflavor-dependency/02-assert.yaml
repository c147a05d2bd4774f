# The dependencies and the Secret cannot go while they are in use.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: LoadBalancerFlavorProfile
  name: loadbalancerflavor-dependency-no-flavor-profile-loadbalancerflavorprofile
  ref: noFlavorProfileLoadbalancerflavorprofile
- apiVersion: v1
  kind: Secret
  name: loadbalancerflavor-dependency
  ref: secret
assertAll:
- celExpr: has(noFlavorProfileLoadbalancerflavorprofile.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancerflavor' in noFlavorProfileLoadbalancerflavorprofile.metadata.finalizers"
- celExpr: has(secret.metadata.deletionTimestamp)
- celExpr: "'openstack.k-orc.cloud/loadbalancerflavor' in secret.metadata.finalizers"
