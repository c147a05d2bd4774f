apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service-account.yaml
  - manager.yaml
  - leader-election.yaml
  - metrics.yaml
  - users.yaml
