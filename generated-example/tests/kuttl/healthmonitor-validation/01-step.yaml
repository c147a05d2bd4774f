apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    rejected() {
      said=$(kubectl --namespace "$NAMESPACE" patch healthmonitors.openstack.k-orc.cloud/healthmonitor-validation \
        --dry-run=server --type=merge --patch "{\"spec\":$1}" 2>&1)
      shift
      for message; do
        case $said in *"$message"*) ;; *) echo "expected '$message' in: $said"; exit 1 ;; esac
      done
    }
    rejected '{"resource":null}' 'resource must be specified when policy is managed'
    rejected '{"import":{}}' \
      'should have at least 1 properties' \
      'import may not be specified when policy is managed'
    rejected '{"managementPolicy":"unmanaged","managedOptions":{}}' \
      'managementPolicy is immutable' \
      'resource may not be specified when policy is unmanaged' \
      'import must be specified when policy is unmanaged' \
      'managedOptions may only be provided when policy is managed'
    rejected '{"resource":{"delay":null}}' 'spec.resource.delay: Required value'
    rejected '{"resource":{"maxRetries":null}}' 'spec.resource.maxRetries: Required value'
    rejected '{"resource":{"poolRef":null}}' 'spec.resource.poolRef: Required value'
    rejected '{"resource":{"timeout":null}}' 'spec.resource.timeout: Required value'
    rejected '{"resource":{"type":null}}' 'spec.resource.type: Required value'
    rejected '{"resource":{"poolRef":"other"}}' 'poolRef is immutable'
