apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    delay: 10
    maxRetries: 3
    poolRef: healthmonitor-update-pool
    timeout: 5
    type: HTTP
