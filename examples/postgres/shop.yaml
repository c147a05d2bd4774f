apiVersion: v1
kind: Secret
metadata:
  name: shop-password
stringData:
  password: change-me
---
apiVersion: postgres.example.com/v1alpha1
kind: Role
metadata:
  name: shop
spec:
  cloudCredentialsRef:
    secretName: postgresql-credentials
  resource:
    login: true
    passwordRef: shop-password
---
apiVersion: postgres.example.com/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  cloudCredentialsRef:
    secretName: postgresql-credentials
  resource:
    description: What the shop has sold
    ownerRef: shop
