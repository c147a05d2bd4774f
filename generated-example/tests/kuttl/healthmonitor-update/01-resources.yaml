apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-update
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    delay: 20
    maxRetries: 4
    poolRef: healthmonitor-update-pool
    timeout: 8
    type: HTTP
    adminStateUp: false
    domainName: www.example.com
    expectedCodes: "200-204"
    httpMethod: HEAD
    httpVersion: 1.1
    maxRetriesDown: 5
    tags:
    - blue
    - green
    urlPath: /healthz
    name: healthmonitor-update-updated
