apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-validation
spec:
  cloudCredentialsRef:
    secretName: absent
    cloudName: openstack
  resource:
    delay: 10
    maxRetries: 3
    poolRef: healthmonitor-validation-pool
    timeout: 5
    type: HTTP
