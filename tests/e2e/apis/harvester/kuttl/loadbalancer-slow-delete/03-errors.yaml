apiVersion: harvester.example.com/v1alpha1
kind: LoadBalancer
metadata: { name: slow-delete }
