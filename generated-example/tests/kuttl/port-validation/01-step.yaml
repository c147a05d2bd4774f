apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    rejected() {
      said=$(kubectl --namespace "$NAMESPACE" patch ports.openstack.k-orc.cloud/port-validation \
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
    rejected '{"resource":{"networkRef":null}}' 'spec.resource.networkRef: Required value'
    rejected '{"resource":{"networkRef":"other"}}' 'networkRef is immutable'
    rejected '{"resource":{"projectRef":"other"}}' 'projectRef is immutable'
    rejected '{"resource":{"valueSpecs":[{"key":"device_owner","value":"example"}]}}' 'valueSpecs is immutable'
    rejected '{"resource":{"hostID":{"serverRef":"other"}}}' 'hostID.serverRef is immutable'
