# How Flux judges these kinds, unless the manager has --kstatus. Add it to each Kustomization that applies them.
spec:
  wait: true
  healthCheckExprs:
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: HealthMonitor
      current: &current >-
        has(status.conditions) && ['Available', 'Progressing'].all(wanted, status.conditions.exists(c,
        c.type == wanted && c.observedGeneration == metadata.generation && c.reason == 'Success'))
      failed: &failed >-
        has(status.conditions) && status.conditions.exists(c, c.type == 'Progressing' &&
        c.observedGeneration == metadata.generation && c.status == 'False' && !(c.reason in ['Success', 'Paused']))
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Listener
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: LoadBalancer
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: LoadBalancerFlavor
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: LoadBalancerFlavorProfile
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Member
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Network
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Pool
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Port
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Project
      current: *current
      failed: *failed
    - apiVersion: openstack.k-orc.cloud/v1alpha1
      kind: Subnet
      current: *current
      failed: *failed
