apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- apiVersion: openstack.k-orc.cloud/v1alpha1
  kind: HealthMonitor
  name: healthmonitor-import-dependency
