apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    rejected() {
      said=$(kubectl --namespace "$NAMESPACE" patch members.openstack.k-orc.cloud/member-validation \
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
    rejected '{"resource":{"poolRef":null}}' 'spec.resource.poolRef: Required value'
    rejected '{"resource":{"address":null}}' 'spec.resource.address: Required value'
    rejected '{"resource":{"protocolPort":null}}' 'spec.resource.protocolPort: Required value'
    rejected '{"resource":{"poolRef":"other"}}' 'poolRef is immutable'
    rejected '{"resource":{"protocolPort":8081}}' 'protocolPort is immutable'
    rejected '{"resource":{"subnetRef":"other"}}' 'subnetRef is immutable'
