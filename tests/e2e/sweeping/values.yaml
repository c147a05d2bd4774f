# What the sweep's values check cannot derive. A field is `Kind.field`, with dots between nested names.
#
# The last three tables hold exceptions, each under its reason. There a kind may be `*`, and a field may be followed by
# one style: hyphen, upper, dot, spelling, bare, ipv6, zero, reordered, empty, example, removed, or full for the
# value of the full spec.

# Further values to try. For a field that the full spec lacks, the first is also removed again, and set by a stranger.
examples:
  DNSRecordSet.records: [[192.0.2.2, 192.0.2.1]]
  Domain.options: [{immutable: false}]
  Listener.alpnProtocols: [[http/1.1]]
  Listener.tlsVersions: [[TLSv1.3]]
  MetadefObject.properties: [{tier: {title: Tier, type: string}}]
  MetadefObject.required: [[tier]]
  Pool.alpnProtocols: [[http/1.1]]
  Pool.tlsVersions: [[TLSv1.3]]
  Port.allowedAddressPairs.ip: [192.168.3.1/32, 192.168.3.5/24]
  Port.dnsDomain: [example.com., Example.com.]
  Project.options: [{immutable: false}]
  Role.options: [{immutable: false}]
  SecurityGroup.rules:
    - [{direction: ingress, ethertype: IPv4, protocol: "6"}]
    - [{direction: ingress, ethertype: IPv6, protocol: icmp}]
    - [{direction: ingress, ethertype: IPv6, protocol: icmpv6}]
    - [{direction: ingress, ethertype: IPv4, remoteIPPrefix: 0.0.0.0/0}]
  Subnet.serviceTypes: [["compute:nova"]]
  User.options: [{ignorePasswordExpiry: true}]

# Lists whose order the server keeps and acts on.
ordered: [FederationMapping.rules, FirewallPolicy.ruleRefs, Subnet.dnsNameservers]

# Values that the CRD refuses, whatever the server does.
refused:
  ORC's own limit:
    - Image.properties.hardware.cpuCores zero
    - Image.properties.hardware.cpuSockets zero
    - Image.properties.hardware.cpuThreads zero
    - Image.properties.minDiskGB zero
    - Image.properties.minMemoryMB zero
    - Network.mtu zero
  Heat takes it, and ignores it: [Stack.timeoutMinutes zero]

# Fields with `on-remove = "keep"` whose last value stays, though the server could unset it.
kept:
  ORC keeps it:
    - Endpoint.enabled
    - Network.external
    - Network.mtu
    - Network.portSecurityEnabled
    - Port.trustedVIF
    - Subnet.allocationPools
    - Subnet.gateway
  A volume always has a type, and only an edit to another one retypes it: [Volume.volumeTypeRef]

# Values for which the cloud rightly shows something else.
means_otherwise:
  A header has no case: [ObjectContainer.metadata upper]
  With no roles, Keystone gives all that the user has: [ApplicationCredential.roleRefs empty]
  Heat keeps a file that an update leaves out: [Stack.files hyphen, Stack.files upper, Stack.files dot, Stack.files empty]
  Magnum merges the labels in a create, and always shows false: [Cluster.mergeLabels full, NodeGroup.mergeLabels full]
  In ORC a port of 0 means any: [SecurityGroup.rules.portRange.min zero, SecurityGroup.rules.portRange.max zero]
  Neutron stores icmp and icmpv6 as ipv6-icmp, which a single case checks: [SecurityGroup.rules example]
  In ORC a rule with no direction stands for either, and Neutron makes none without: [SecurityGroup.rules.direction removed]
