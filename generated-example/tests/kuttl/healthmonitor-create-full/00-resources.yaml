apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-create-full
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  resource:
    adminStateUp: false
    delay: 10
    domainName: www.example.com
    expectedCodes: "200-204"
    httpMethod: HEAD
    httpVersion: 1.1
    maxRetries: 3
    maxRetriesDown: 5
    poolRef: healthmonitor-create-full-pool
    tags:
    - blue
    - green
    timeout: 5
    type: HTTP
    urlPath: /healthz
    name: healthmonitor-create-full-override
