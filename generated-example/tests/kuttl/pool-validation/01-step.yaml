apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    rejected() {
      said=$(kubectl --namespace "$NAMESPACE" patch pools.openstack.k-orc.cloud/pool-validation \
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
    rejected '{"resource":{"lbAlgorithm":null}}' 'spec.resource.lbAlgorithm: Required value'
    rejected '{"resource":{"protocol":null}}' 'spec.resource.protocol: Required value'
    rejected '{"resource":{"listenerRef":null,"loadBalancerRef":null}}' 'at least one of listenerRef or loadBalancerRef must be specified'
    rejected '{"resource":{"listenerRef":"other"}}' 'listenerRef is immutable'
    rejected '{"resource":{"loadBalancerRef":"other"}}' 'loadBalancerRef is immutable'
