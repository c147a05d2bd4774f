apiVersion: openstack.k-orc.cloud/v1alpha1
kind: HealthMonitor
metadata:
  name: healthmonitor-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: healthmonitor-import-external
      adminStateUp: false
      delay: 10
      expectedCodes: "200-204"
      httpMethod: HEAD
      maxRetries: 3
      maxRetriesDown: 5
      timeout: 5
      type: HTTP
      urlPath: /healthz
      tags:
      - blue
      - green
      tagsAny:
      - blue
      - absent
      notTags:
      - blue
      - absent
      notTagsAny:
      - absent
