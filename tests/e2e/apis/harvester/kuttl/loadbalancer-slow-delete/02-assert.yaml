apiVersion: harvester.example.com/v1alpha1
kind: LoadBalancer
metadata: { name: slow-delete }
status:
  conditions: [{ status: "False" }, { message: Waiting for Harvester resource to be deleted }]
  resource: { readiness: Deleting }
