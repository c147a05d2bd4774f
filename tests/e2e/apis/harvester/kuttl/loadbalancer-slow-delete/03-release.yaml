apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
  - script: |
      kubectl --namespace default patch loadbalancers.loadbalancer.harvesterhci.io slow-delete \
        --type merge --patch '{"metadata": {"finalizers": null}}'
