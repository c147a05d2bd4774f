apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: subnet-import
spec:
  cloudCredentialsRef:
    secretName: openstack-clouds
    cloudName: openstack
  managementPolicy: unmanaged
  import:
    filter:
      name: subnet-import-external
      description: Made by subnet-import
      cidr: 192.168.200.0/24
      enableDHCP: false
      ipVersion: 4
      tags:
      - blue
      - green
      tagsAny:
      - blue
      - absent
      notTags:
      - blue
      - absent
      notTagsAny:
      - absent
