# A new tenant, up to its first network. It takes one `kubectl apply`, and deleting the namespace
# removes everything. It is for a crate of `--preset all`.
#
# The namespace needs two Secrets: `openstack-clouds`, with the cloud `openstack-admin`, and
# `acme-password`, with the key `password`.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: The Acme team
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: User
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    defaultProjectRef: acme
    passwordRef: acme-password
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Role
metadata:
  name: member
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  managementPolicy: unmanaged
  import:
    filter: { name: member }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: RoleAssignment
metadata:
  name: acme-member
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    roleRef: member
    userRef: acme
    projectRef: acme
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Role
metadata:
  name: reader
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  managementPolicy: unmanaged
  import:
    filter: { name: reader }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: RoleAssignment
metadata:
  name: acme-reader
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    roleRef: reader
    userRef: acme
    projectRef: acme
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: ComputeQuota
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    projectRef: acme
    instances: 5
    cores: 10
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: NetworkQuota
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    projectRef: acme
    networks: 3
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: VolumeQuota
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    projectRef: acme
    gigabytes: 200
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Flavor
metadata:
  name: acme-large
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    vcpus: 2
    ram: 4096
    disk: 20
    isPublic: false
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: FlavorAccess
metadata:
  name: acme-large
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    flavorRef: acme-large
    projectRef: acme
---
# It writes the Secret `acme-clouds`, with which the tenant makes its own resources.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: ApplicationCredential
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    userRef: acme
    login: { projectRef: acme, passwordRef: acme-password }
    roleRefs: [member, reader]
    outputSecretRef: acme-clouds
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: acme
spec:
  cloudCredentialsRef: { secretName: acme-clouds, cloudName: openstack }
  resource: {}
