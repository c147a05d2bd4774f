apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import-external-not-this-one
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    adminStateUp: false
    delay: 10
    expectedCodes: "200-204"
    httpMethod: HEAD
    maxRetries: 3
    maxRetriesDown: 5
    poolRef: healthmonitor-import-decoy-pool
    tags:
    - blue
    - green
    timeout: 5
    type: HTTP
    urlPath: /healthz
