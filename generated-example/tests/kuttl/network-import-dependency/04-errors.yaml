# The import is deleted, and goes.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: network-import-dependency
