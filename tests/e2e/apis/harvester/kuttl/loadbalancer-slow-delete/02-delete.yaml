# The remote API accepts the delete, but holds on to the load balancer.
apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
  - script: |
      set -e
      kubectl --namespace default patch loadbalancers.loadbalancer.harvesterhci.io slow-delete \
        --type merge --patch '{"metadata": {"finalizers": ["example.com/hold"]}}'
      kubectl --namespace "$NAMESPACE" delete loadbalancers.harvester.example.com slow-delete --wait=false
      sleep 3
