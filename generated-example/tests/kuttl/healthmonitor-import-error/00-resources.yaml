apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-error-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    delay: 10
    maxRetries: 3
    poolRef: healthmonitor-import-error-one-pool
    timeout: 5
    type: HTTP
    tags:
    - healthmonitor-import-error
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-error-two
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    delay: 10
    maxRetries: 3
    poolRef: healthmonitor-import-error-two-pool
    timeout: 5
    type: HTTP
    tags:
    - healthmonitor-import-error
