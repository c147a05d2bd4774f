apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - healthmonitors.yaml
  - listeners.yaml
  - loadbalancers.yaml
  - loadbalancerflavors.yaml
  - loadbalancerflavorprofiles.yaml
  - members.yaml
  - networks.yaml
  - pools.yaml
  - ports.yaml
  - projects.yaml
  - subnets.yaml
