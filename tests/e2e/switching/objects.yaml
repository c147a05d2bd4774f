# Each of ORC's 26 kinds, with no field that ORC lacks.
apiVersion: v1
kind: Secret
metadata:
  name: password
stringData:
  password: Not-a-real-1
---
apiVersion: v1
kind: Secret
metadata:
  name: credential
stringData:
  value: Not-a-real-2
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Domain
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
    enabled: true
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Project
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
    domainRef: switch
    tags: [b, a]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Group
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
    domainRef: switch
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Role
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: User
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
    domainRef: switch
    defaultProjectRef: switch
    passwordRef: password
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: RoleAssignment
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    roleRef: switch
    userRef: switch
    projectRef: switch
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: User
metadata:
  name: admin
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  managementPolicy: unmanaged
  import:
    filter: { name: admin }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: ApplicationCredential
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    userRef: admin
    secretRef: credential
    accessRules: [{ serviceRef: switch, method: GET, path: /v1 }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Service
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
    type: switch
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Endpoint
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    serviceRef: switch
    interface: internal
    url: https://switch.example.com
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: AddressScope
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    ipVersion: 4
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: public
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  managementPolicy: unmanaged
  import:
    filter: { name: public }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    mtu: 1400
    tags: [b, a]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Router
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    externalGateways: [{ networkRef: public }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    networkRef: switch
    routerRef: switch
    ipVersion: 4
    cidr: 10.7.0.0/24
    gateway: { type: Automatic }
    dnsNameservers: [192.0.2.53]
    hostRoutes: [{ destination: 10.9.0.0/24, nextHop: 10.7.0.9 }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: second
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    networkRef: switch
    ipVersion: 4
    cidr: 10.8.0.0/24
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: RouterInterface
metadata:
  name: second
spec:
  type: Subnet
  routerRef: switch
  subnetRef: second
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: SecurityGroup
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    rules:
      - { direction: ingress, ethertype: IPv4, protocol: tcp, remoteIPPrefix: 10.0.0.0/8, portRange: { min: 22, max: 22 } }
      - { direction: ingress, ethertype: IPv4, protocol: icmp, portRange: { min: 8, max: 0 } }
      - { direction: ingress, ethertype: IPv4, protocol: udp, portRange: { min: 1, max: 65535 } }
      - { direction: ingress, ethertype: IPv6, protocol: icmp }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    networkRef: switch
    addresses: [{ subnetRef: switch }]
    securityGroupRefs: [switch]
    allowedAddressPairs: [{ ip: 10.7.0.99 }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: FloatingIP
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    floatingNetworkRef: public
    portRef: switch
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: parent
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    networkRef: switch
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: child
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    networkRef: switch
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Trunk
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    portRef: parent
    subports: [{ portRef: child, segmentationType: vlan, segmentationID: 100 }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Flavor
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    vcpus: 1
    ram: 512
    disk: 1
    extraSpecs: [{ name: "hw:cpu_policy", value: shared }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: KeyPair
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB example
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: ServerGroup
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    policy: soft-affinity
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    tags: [b, a]
    properties: { minDiskGB: 1, hardware: { cpuCores: 1 } }
    content:
      diskFormat: raw
      download: { url: $IMAGE_URL, decompress: xz, hash: { algorithm: sha256, value: $IMAGE_HASH } }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: VolumeType
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    description: Before
    extraSpecs: [{ name: "switch:speed", value: fast }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Volume
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    size: 1
    metadata: [{ name: colour, value: blue }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Server
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    imageRef: switch
    flavorRef: switch
    keypairRef: switch
    ports: [{ portRef: switch }]
    volumes: [{ volumeRef: switch }]
    tags: [b, a]
    metadata: [{ key: colour, value: blue }]
    schedulerHints: { serverGroupRef: switch }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: ShareNetwork
metadata:
  name: switch
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: Before
    networkRef: switch
    subnetRef: switch
---
# These two share one port of the router.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: six-a
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { networkRef: switch, routerRef: switch, ipVersion: 6, cidr: "fd00:a::/64" }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: six-b
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: { networkRef: switch, routerRef: switch, ipVersion: 6, cidr: "fd00:b::/64" }
