# A server behind a load balancer, with all that they need, for one `kubectl apply`. Deleting the
# namespace removes everything. It is for a crate of `--preset orc` and `--preset octavia`.
#
# The Secret `openstack-clouds` needs the clouds `openstack` and, for the flavor, `openstack-admin`.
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
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    description: The web servers' network
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Subnet
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    networkRef: web
    routerRef: web
    ipVersion: 4
    cidr: 192.168.10.0/24
    allocationPools: [{ start: 192.168.10.100, end: 192.168.10.200 }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Router
metadata:
  name: web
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
      - { direction: ingress, ethertype: IPv4, protocol: tcp, portRange: { min: 80, max: 80 } }
      - { direction: egress, ethertype: IPv4 }
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Port
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    networkRef: web
    addresses: [{ subnetRef: web, ip: 192.168.10.10 }]
    securityGroupRefs: [web]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: web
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
kind: Flavor
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack-admin }
  resource:
    vcpus: 1
    ram: 512
    disk: 1
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Server
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    imageRef: web
    flavorRef: web
    ports: [{ portRef: web }]
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: LoadBalancer
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    vipSubnetRef: web
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Listener
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    loadBalancerRef: web
    protocol: HTTP
    protocolPort: 80
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Pool
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    listenerRef: web
    protocol: HTTP
    lbAlgorithm: ROUND_ROBIN
---
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Member
metadata:
  name: web
spec:
  cloudCredentialsRef: { secretName: openstack-clouds, cloudName: openstack }
  resource:
    poolRef: web
    address: 192.168.10.10
    protocolPort: 80
