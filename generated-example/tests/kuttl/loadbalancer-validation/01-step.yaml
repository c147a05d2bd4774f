apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    rejected() {
      said=$(kubectl --namespace "$NAMESPACE" patch loadbalancers.openstack.k-orc.cloud/loadbalancer-validation \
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
    rejected '{"resource":{"vipSubnetRef":null,"vipNetworkRef":null,"vipPortRef":null}}' 'at least one of vipSubnetRef, vipNetworkRef or vipPortRef must be specified'
    rejected '{"resource":{"flavorRef":"other"}}' 'flavorRef is immutable'
    rejected '{"resource":{"projectRef":"other"}}' 'projectRef is immutable'
    rejected '{"resource":{"provider":"amphora"}}' 'provider is immutable'
    rejected '{"resource":{"vipAddress":"192.168.200.50"}}' 'vipAddress is immutable'
    rejected '{"resource":{"vipNetworkRef":"other"}}' 'vipNetworkRef is immutable'
    rejected '{"resource":{"vipPortRef":"other"}}' 'vipPortRef is immutable'
    rejected '{"resource":{"vipSubnetRef":"other"}}' 'vipSubnetRef is immutable'
