# All that a cluster needs: kubectl apply -k config/default
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: example-controller-system
namePrefix: example-controller-
labels:
  - pairs:
      app.kubernetes.io/name: "example-controller"
    includeSelectors: true
images:
  # Name the image that you built from the Dockerfile.
  - name: manager
    newName: "example-controller"
    newTag: dev
resources:
  - ../crd
  - ../rbac
  - ../manager
