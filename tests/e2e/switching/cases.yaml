# The objects of cases.py, in ORC's fields.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: by-glance
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { tags: [pear, apple, quince, fig, lime], content: { diskFormat: raw, download: { url: "$SOURCE/by-glance" } } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: imported
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  managementPolicy: unmanaged
  import: { filter: { name: by-glance } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: not-for-glance
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { content: { diskFormat: raw, download: { url: "$SOURCE/not-for-glance" } } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: filtered
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { content: { diskFormat: raw, download: { url: "$FILTERED_SOURCE/filtered" } } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: missing
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { content: { diskFormat: raw, download: { url: "$SOURCE/missing" } } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: hashed
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    content: { diskFormat: raw, download: { url: "$SOURCE/hashed", hash: { algorithm: sha256, value: "$HASH" } } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Volume
metadata:
  name: from-image
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { size: 1, imageRef: by-glance }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Volume
metadata:
  name: root
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { size: 1, imageRef: by-glance }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: cases
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { description: For the cases }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: published
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { networkRef: cases, ipVersion: 4, cidr: 10.6.0.0/24, dnsPublishFixedIP: true }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: server
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { networkRef: cases, addresses: [{ subnetRef: published }] }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: disabled
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource: { networkRef: cases, adminStateUp: false, hostID: { id: lab } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Flavor
metadata:
  name: cases
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource: { vcpus: 1, ram: 512, disk: 1 }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Server
metadata:
  name: from-volume
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { flavorRef: cases, bootVolume: { volumeRef: root }, ports: [{ portRef: server }] }
