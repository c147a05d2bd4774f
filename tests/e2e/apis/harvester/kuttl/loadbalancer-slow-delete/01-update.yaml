# A merge patch has to name the key that goes.
apiVersion: harvester.example.com/v1alpha1
kind: LoadBalancer
metadata: { name: slow-delete }
spec:
  resource:
    backendServerSelector: { tier: null }
