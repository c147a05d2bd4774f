# The import is deleted, and goes.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: member-import-dependency
