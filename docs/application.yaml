# Two servers behind an HTTPS load balancer, with a public name and a shared file system. It takes one
# `kubectl apply`, and deleting the namespace removes everything. It is for a crate of `--preset all`.
#
# The namespace needs two Secrets: `openstack-clouds`, with the cloud `openstack`, and the TLS Secret `shop-tls`.
#
# --- What the cloud already has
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
kind: Flavor
metadata:
  name: small
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  managementPolicy: unmanaged
  import:
    filter: { name: m1.tiny }
---
# --- The network
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Network
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource: {}
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    networkRef: shop
    routerRef: shop
    ipVersion: 4
    cidr: 192.168.20.0/24
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Router
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    externalGateways: [{ networkRef: public }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: SecurityGroup
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    rules:
      - { direction: ingress, ethertype: IPv4, protocol: tcp, portRange: { min: 8080, max: 8080 } }
      - { direction: ingress, ethertype: IPv4, protocol: tcp, portRange: { min: 22, max: 22 }, remoteGroupRef: admin }
      - { direction: egress, ethertype: IPv4 }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: SecurityGroup
metadata:
  name: admin
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    rules:
      - { direction: egress, ethertype: IPv4, protocol: tcp, portRange: { min: 22, max: 22 }, remoteGroupRef: web }
---
# --- The servers
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    content:
      diskFormat: raw
      download:
        # An empty disk, which needs no download. Put the https URL of a real image here.
        url: data:application/gzip;base64,H4sIAAAAAAACA2NgGAWjYBSMVAAALq+17wAEAAA=
        decompress: gz
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Volume
metadata:
  name: web-1
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    size: 1
    imageRef: shop
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Server
metadata:
  name: web-1
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    flavorRef: small
    bootVolume: { volumeRef: web-1 }
    networks: [{ networkRef: shop }]
    securityGroupRefs: [web]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Volume
metadata:
  name: web-2
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    size: 1
    imageRef: shop
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Server
metadata:
  name: web-2
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    flavorRef: small
    bootVolume: { volumeRef: web-2 }
    networks: [{ networkRef: shop }]
    securityGroupRefs: [web]
---
# --- The way in
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    vipSubnetRef: shop
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: https
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    loadBalancerRef: shop
    protocol: TERMINATED_HTTPS
    protocolPort: 443
    tlsSecretRef: shop-tls
    defaultPoolRef: web
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    loadBalancerRef: shop
    protocol: HTTP
    lbAlgorithm: ROUND_ROBIN
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: web-1
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    poolRef: web
    addressFrom: { kind: Server, name: web-1 }
    protocolPort: 8080
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: web-2
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    poolRef: web
    addressFrom: { kind: Server, name: web-2 }
    protocolPort: 8080
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: FloatingIP
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    floatingNetworkRef: public
    loadBalancerRef: shop
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: DNSZone
metadata:
  name: shop
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    name: shop.example.com.
    email: hostmaster@example.com
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: DNSRecordSet
metadata:
  name: www
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    zoneRef: shop
    name: www.shop.example.com.
    type: A
    recordsFrom: [{ kind: FloatingIP, name: shop }]
---
# --- The file system. The ConfigMap `uploads` has what to mount, under `exportLocation`.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Share
metadata:
  name: uploads
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  publish: { configMapName: uploads }
  resource:
    protocol: NFS
    size: 1
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: ShareAccessRule
metadata:
  name: uploads
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    shareRef: uploads
    accessType: ip
    accessToFrom: { kind: Subnet, name: shop }
