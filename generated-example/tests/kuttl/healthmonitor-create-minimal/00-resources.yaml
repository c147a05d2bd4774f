apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-create-minimal
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    delay: 10
    maxRetries: 3
    poolRef: healthmonitor-create-minimal-pool
    timeout: 5
    type: HTTP
