# How other people use each kind's API, for the sweep's neighbour check. This is written from the servers' APIs.
# Never copy it from the catalog: it is there to find what the catalog has missed.
#
# Under a kind:
#   children  Each thing that can hang on the resource, with the steps that make it. The last thing made is the child.
#   spec      What the object needs, beside a minimal spec, in order to have them.
#   taken     The children that go with the resource by design, and why.
#   adds      For a field that has calls of its own, the steps that add to it.
#   closed    The lists and maps that a stranger cannot add to on the lab, and why.
#   reads     Calls that show a field which a read of the resource lacks: under the reply's one key, or at `path#pointer`.
#   edit      The fields that change while it has a child.
#   drifts    For a field that has calls of its own, the steps that change it behind the object's back.
#   own       For a list, the items that the server makes itself. Each has to be there at all times.
#   secrets   The fields of a read that hold a secret.
#   missing   What a read of a resource that does not exist says, if it is no 404.
#   once      Why nothing can change or delete it, and its create uses up what it depends on. Each check gets that anew.
#   header    The name and value of a header that every call needs.
#   listed    The listing that has it, if it has no path of its own.
#   item      The resource's path,
#   envelope  the key of a read that holds it, and
#   delete    its delete, where the model's are not the API's.
#
# In a step:
#   call, body  The request, below the versioned root of `service`, which defaults to the kind's, and at a `microversion`.
#   as          The name of the ID in the reply, by default `new`. `id` is a JSON pointer to it, if it is not `id`.
#   item        Where to read what was made. By default that is below a POST's path, or at that of a PUT with no body.
#   shows       A text that this read has for as long as the thing is there, if the path outlives it.
#   undo        The request that removes it, by default a DELETE of `item`.
#
# `{id}` is the resource, `{status.x}` a field of its status, `{stranger}` a free name, and `{our-project}` and
# `{our-user}` the lab's `demo`. An object that the kind's own depends on goes by the end of its name, as `{network}`.

# --- Neutron

AddressGroup:
  adds:
    addresses: [{call: "PUT address-groups/{id}/add_addresses", body: {addresses: [10.9.0.0/24]}}]
  children:
    security group rule:
      - &group {call: POST security-groups, as: group, body: {security_group: {name: "{stranger}"}}}
      - call: POST security-group-rules
        body: {security_group_rule: {security_group_id: "{group}", direction: ingress, remote_address_group_id: "{id}"}}
    RBAC policy:
      - call: POST rbac-policies
        body: {rbac_policy: {object_type: address_group, object_id: "{id}", action: access_as_shared, target_tenant: 0123456789abcdef0123456789abcdef}}
AddressScope:
  children:
    RBAC policy:
      - call: POST rbac-policies
        body: {rbac_policy: {object_type: address_scope, object_id: "{id}", action: access_as_shared, target_tenant: 0123456789abcdef0123456789abcdef}}
    subnet pool:
      - {call: POST subnetpools, body: {subnetpool: {name: "{stranger}", prefixes: [10.9.0.0/16], address_scope_id: "{id}"}}}
BGPPeer:
  children:
    speaker:
      - {call: POST bgp-speakers, as: speaker, body: {bgp_speaker: {name: "{stranger}", local_as: 64512, ip_version: 4}}}
      - call: "PUT bgp-speakers/{speaker}/add_bgp_peer"
        body: {bgp_peer_id: "{id}"}
        item: "bgp-speakers/{speaker}"
        shows: "{id}"
        undo: {call: "PUT bgp-speakers/{speaker}/remove_bgp_peer", body: {bgp_peer_id: "{id}"}}
BGPSpeaker:
  adds:
    peerRefs:
      - {call: POST bgp-peers, body: {bgp_peer: {name: "{stranger}", peer_ip: 192.0.2.99, remote_as: 64513, auth_type: none}}}
      - {call: "PUT bgp-speakers/{id}/add_bgp_peer", body: {bgp_peer_id: "{new}"}}
    gatewayNetworkRefs:
      - &their-network {call: POST networks, as: their-network, body: {network: {name: "{stranger}"}}}
      - {call: "PUT bgp-speakers/{id}/add_gateway_network", body: {network_id: "{their-network}"}}
BGPVPN:
  children:
    network association:
      - *their-network
      - {call: "POST bgpvpn/bgpvpns/{id}/network_associations", body: {network_association: {network_id: "{their-network}"}}, shows: "{their-network}"}
    router association:
      - &their-router {call: POST routers, as: their-router, body: {router: {name: "{stranger}"}}}
      - {call: "POST bgpvpn/bgpvpns/{id}/router_associations", body: {router_association: {router_id: "{their-router}"}}, shows: "{their-router}"}
    port association:
      - *their-network
      - {call: POST ports, as: their-port, body: {port: {name: "{stranger}", network_id: "{their-network}"}}}
      - {call: "POST bgpvpn/bgpvpns/{id}/port_associations", body: {port_association: {port_id: "{their-port}"}}, shows: "{their-port}"}
FirewallGroup:
  adds:
    portRefs:
      - *their-network
      - *their-router
      - {call: POST subnets, as: their-subnet, body: {subnet: {network_id: "{their-network}", ip_version: 4, cidr: 10.9.0.0/24}}}
      - call: "PUT routers/{their-router}/add_router_interface"
        body: {subnet_id: "{their-subnet}"}
        id: /port_id
        item: "ports/{new}"
        undo: {call: "PUT routers/{their-router}/remove_router_interface", body: {subnet_id: "{their-subnet}"}}
      - {call: "PUT fwaas/firewall_groups/{id}", body: {firewall_group: {ports: ["{new}"]}}}
FirewallPolicy:
  children:
    group: [{call: POST fwaas/firewall_groups, body: {firewall_group: {name: "{stranger}", ingress_firewall_policy_id: "{id}"}}}]
FirewallRule:
  children:
    policy: [{call: POST fwaas/firewall_policies, body: {firewall_policy: {name: "{stranger}", firewall_rules: ["{id}"]}}}]
FloatingIP:
  children:
    port forwarding:
      - call: "POST floatingips/{id}/port_forwardings"
        body:
          port_forwarding:
            {protocol: tcp, external_port: 2222, internal_port: 22, internal_port_id: "{port}", internal_ip_address: 192.168.200.50}
LocalIP:
  children:
    port association:
      - &port {call: POST ports, as: their-port, body: {port: {name: "{stranger}", network_id: "{network}"}}}
      - call: "POST local_ips/{id}/port_associations"
        body: {port_association: {fixed_port_id: "{their-port}"}}
        id: /port_association/fixed_port_id
        item: "local_ips/{id}/port_associations"
        shows: "{their-port}"
        undo: {call: "DELETE local_ips/{id}/port_associations/{their-port}"}
MeteringLabel:
  children:
    rule:
      - call: POST metering/metering-label-rules
        body: {metering_label_rule: {metering_label_id: "{id}", direction: egress, source_ip_prefix: 10.9.0.0/24}}
Network:
  children:
    port: [{call: POST ports, body: {port: {name: "{stranger}", network_id: "{id}"}}}]
    subnet: [{call: POST subnets, body: {subnet: {name: "{stranger}", network_id: "{id}", ip_version: 4, cidr: 10.9.0.0/24}}}]
    segment:
      - {call: POST segments, body: {segment: {name: "{stranger}", network_id: "{id}", network_type: vlan, physical_network: public}}}
    RBAC policy:
      - call: POST rbac-policies
        body: {rbac_policy: {object_type: network, object_id: "{id}", action: access_as_shared, target_tenant: "{project}"}}
NetworkSegment:
  children:
    subnet:
      - call: POST subnets
        body: {subnet: {name: "{stranger}", network_id: "{network}", segment_id: "{id}", ip_version: 4, cidr: 10.9.0.0/24}}
Port:
  children:
    trunk: [{call: POST trunks, body: {trunk: {name: "{stranger}", port_id: "{id}"}}}]
    log: [{call: POST log/logs, body: {log: {resource_type: security_group, target_id: "{id}"}}}]
    floating IP:
      - &public {call: GET networks?name=public, as: public}
      - &router {call: POST routers, as: router, body: {router: {name: "{stranger}", external_gateway_info: {network_id: "{public}"}}}}
      - &interface
        call: "PUT routers/{router}/add_router_interface"
        body: {subnet_id: "{subnet}"}
        id: /port_id
        item: "ports/{new}"
        undo: {call: "PUT routers/{router}/remove_router_interface", body: {subnet_id: "{subnet}"}}
      - &address {call: "PUT ports/{id}", body: {port: {fixed_ips: [{ip_address: 192.168.200.60}]}}}
      - {call: POST floatingips, body: {floatingip: {floating_network_id: "{public}", port_id: "{id}"}}}
    port forwarding:
      - *public
      - *router
      - *interface
      - *address
      - {call: POST floatingips, as: ip, body: {floatingip: {floating_network_id: "{public}"}}}
      - call: "POST floatingips/{ip}/port_forwardings"
        body:
          port_forwarding:
            {protocol: tcp, external_port: 2222, internal_port: 22, internal_port_id: "{id}", internal_ip_address: 192.168.200.60}
QoSPolicy:
  adds:
    tags: [{call: "PUT policies/{id}/tags", body: {tags: [theirs]}}]
  children:
    rule: [{call: "POST qos/policies/{id}/bandwidth_limit_rules", body: {bandwidth_limit_rule: {max_kbps: 1000}}}]
    network: [{call: POST networks, body: {network: {name: "{stranger}", qos_policy_id: "{id}"}}}]
    RBAC policy:
      - call: POST rbac-policies
        body: {rbac_policy: {object_type: qos_policy, object_id: "{id}", action: access_as_shared, target_tenant: 0123456789abcdef0123456789abcdef}}
Router:
  adds:
    routes:
      - &network {call: POST networks, as: network, body: {network: {name: "{stranger}"}}}
      - &subnet {call: POST subnets, as: subnet, body: {subnet: {network_id: "{network}", ip_version: 4, cidr: 10.9.0.0/24}}}
      - &own-interface
        call: "PUT routers/{id}/add_router_interface"
        body: {subnet_id: "{subnet}"}
        id: /port_id
        item: "ports/{new}"
        undo: {call: "PUT routers/{id}/remove_router_interface", body: {subnet_id: "{subnet}"}}
      - call: "PUT routers/{id}"
        body: {router: {routes: [{destination: 10.8.0.0/24, nexthop: 10.9.0.9}]}}
        item: "routers/{id}"
        shows: 10.8.0.0/24
        undo: {call: "PUT routers/{id}", body: {router: {routes: []}}}
  children:
    interface: [*network, *subnet, *own-interface]
    conntrack helper:
      - {call: "POST routers/{id}/conntrack_helpers", body: {conntrack_helper: {helper: ftp, port: 21, protocol: tcp}}}
RouterInterface:
  delete: {call: "PUT routers/{router}/remove_router_interface", body: {port_id: "{id}"}}
SecurityGroup:
  adds:
    rules:
      - &rule
        call: POST security-group-rules
        body: {security_group_rule: {security_group_id: "{id}", direction: ingress, protocol: tcp, port_range_min: 9, port_range_max: 9}}
  children:
    rule: [*rule]
    rule of another group:
      - *group
      - call: POST security-group-rules
        body: {security_group_rule: {security_group_id: "{group}", direction: ingress, remote_group_id: "{id}"}}
    port:
      - *network
      - {call: POST ports, body: {port: {name: "{stranger}", network_id: "{network}", security_groups: ["{id}"]}}}
    RBAC policy:
      - call: POST rbac-policies
        body: {rbac_policy: {object_type: security_group, object_id: "{id}", action: access_as_shared, target_tenant: 0123456789abcdef0123456789abcdef}}
    log: [{call: POST log/logs, body: {log: {resource_type: security_group, resource_id: "{id}"}}}]
Subnet:
  closed:
    gateway: It is one value, not a list
  children:
    port:
      - {call: POST ports, body: {port: {name: "{stranger}", network_id: "{network}", fixed_ips: [{subnet_id: "{id}"}]}}}
SubnetPool:
  children:
    RBAC policy:
      - call: POST rbac-policies
        body: {rbac_policy: {object_type: subnetpool, object_id: "{id}", action: access_as_shared, target_tenant: 0123456789abcdef0123456789abcdef}}
    subnet:
      - *network
      - {call: POST subnets, body: {subnet: {name: "{stranger}", network_id: "{network}", ip_version: 4, subnetpool_id: "{id}", prefixlen: 24}}}
Trunk:
  adds:
    subports:
      - *port
      - call: "PUT trunks/{id}/add_subports"
        body: {sub_ports: [{port_id: "{their-port}", segmentation_type: vlan, segmentation_id: 9}]}
        item: "trunks/{id}"
        shows: "{their-port}"
        undo: {call: "PUT trunks/{id}/remove_subports", body: {sub_ports: [{port_id: "{their-port}"}]}}
VPNService:
  children:
    site connection:
      - {call: POST vpn/ikepolicies, as: ike, body: {ikepolicy: {name: "{stranger}", auth_algorithm: sha256}}}
      - {call: POST vpn/ipsecpolicies, as: ipsec, body: {ipsecpolicy: {name: "{stranger}", auth_algorithm: sha256}}}
      - {call: POST vpn/endpoint-groups, as: local, body: {endpoint_group: {type: subnet, endpoints: ["{subnet}"]}}}
      - {call: POST vpn/endpoint-groups, as: peer, body: {endpoint_group: {type: cidr, endpoints: [10.9.0.0/24]}}}
      - call: POST vpn/ipsec-site-connections
        body:
          ipsec_site_connection:
            {vpnservice_id: "{id}", ikepolicy_id: "{ike}", ipsecpolicy_id: "{ipsec}", local_ep_group_id: "{local}",
             peer_ep_group_id: "{peer}", peer_address: 192.0.2.9, peer_id: 192.0.2.9, psk: not-a-secret}

# --- Octavia

L7Policy:
  children:
    rule: [{call: "POST lbaas/l7policies/{id}/rules", body: {rule: {type: PATH, compare_type: STARTS_WITH, value: /theirs}}}]
Listener:
  closed:
    sniSecretRefs: The cloud has only the URLs that they stand for
    sniContainerURLs: The listener speaks HTTP, and single cases check its certificates
  children:
    L7 policy: [{call: POST lbaas/l7policies, body: {l7policy: {name: "{stranger}", listener_id: "{id}", action: REJECT}}}]
LoadBalancer:
  children:
    listener:
      - {call: POST lbaas/listeners, body: {listener: {name: "{stranger}", loadbalancer_id: "{id}", protocol: TCP, protocol_port: 9}}}
LoadBalancerAvailabilityZoneProfile:
  children:
    availability zone:
      - call: POST lbaas/availabilityzones
        body: {availability_zone: {name: "{stranger}", availability_zone_profile_id: "{id}"}}
        id: /availability_zone/name
LoadBalancerFlavorProfile:
  children:
    flavor: [{call: POST lbaas/flavors, body: {flavor: {name: "{stranger}", flavor_profile_id: "{id}"}}}]
Pool:
  children:
    member: [{call: "POST lbaas/pools/{id}/members", body: {member: {name: "{stranger}", address: 192.168.200.9, protocol_port: 9}}}]
    health monitor:
      - call: POST lbaas/healthmonitors
        body: {healthmonitor: {name: "{stranger}", pool_id: "{id}", type: TCP, delay: 5, timeout: 3, max_retries: 3}}

# --- Keystone

Domain:
  children:
    user: [{call: POST users, body: {user: {name: "{stranger}", domain_id: "{id}"}}}]
    group: [{call: POST groups, body: {group: {name: "{stranger}", domain_id: "{id}"}}}]
    project:
      - {call: "PATCH domains/{id}", body: {domain: {enabled: true}}}
      - {call: POST projects, body: {project: {name: "{stranger}", domain_id: "{id}"}}}
      - {call: "PATCH domains/{id}", body: {domain: {enabled: false}}}
    role: [{call: POST roles, body: {role: {name: "{stranger}", domain_id: "{id}"}}}]
    identity provider:
      - call: "PUT OS-FEDERATION/identity_providers/{stranger}"
        body: {identity_provider: {domain_id: "{id}"}}
        item: "OS-FEDERATION/identity_providers/{stranger}"
    role assignment:
      - &user {call: POST users, as: their-user, body: {user: {name: "{stranger}", domain_id: default}}}
      - &reader {call: GET roles?name=reader, as: role}
      - call: "PUT domains/{id}/users/{their-user}/roles/{role}"
        item: "role_assignments?scope.domain.id={id}"
        shows: "{role}"
        undo: {call: "DELETE domains/{id}/users/{their-user}/roles/{role}"}
    limit:
      - &service {call: POST services, as: service, body: {service: {type: "{stranger}"}}}
      - &default-limit
        call: POST registered_limits
        body: {registered_limits: [{service_id: "{service}", resource_name: toys, default_limit: 9}]}
      - {call: POST limits, body: {limits: [{service_id: "{service}", domain_id: "{id}", resource_name: toys, resource_limit: 1}]}}
Endpoint:
  children:
    project association:
      - &project {call: POST projects, service: identity, as: their-project, body: {project: {name: "{stranger}", domain_id: default}}}
      - call: "PUT OS-EP-FILTER/projects/{their-project}/endpoints/{id}"
        item: "OS-EP-FILTER/endpoints/{id}/projects"
        shows: "{their-project}"
        undo: {call: "DELETE OS-EP-FILTER/projects/{their-project}/endpoints/{id}"}
EndpointGroup:
  children:
    project association:
      - *project
      - call: "PUT OS-EP-FILTER/endpoint_groups/{id}/projects/{their-project}"
        item: "OS-EP-FILTER/endpoint_groups/{id}/projects"
        shows: "{their-project}"
        undo: {call: "DELETE OS-EP-FILTER/endpoint_groups/{id}/projects/{their-project}"}
Group:
  children:
    role assignment:
      - *project
      - *reader
      - call: "PUT projects/{their-project}/groups/{id}/roles/{role}"
        item: "role_assignments?group.id={id}"
        shows: "{role}"
        undo: {call: "DELETE projects/{their-project}/groups/{id}/roles/{role}"}
    member:
      - *user
      - {call: "PUT groups/{id}/users/{their-user}", shows: "{their-user}", item: "groups/{id}/users", undo: {call: "DELETE groups/{id}/users/{their-user}"}}
IdentityProvider:
  children:
    protocol:
      - call: "PUT OS-FEDERATION/mappings/{stranger}"
        body: {mapping: {rules: [{local: [{user: {name: theirs}}], remote: [{type: REMOTE_USER}]}]}}
        item: "OS-FEDERATION/mappings/{stranger}"
      - call: "PUT OS-FEDERATION/identity_providers/{id}/protocols/{stranger}"
        body: {protocol: {mapping_id: "{stranger}"}}
        item: "OS-FEDERATION/identity_providers/{id}/protocols/{stranger}"
Project:
  children:
    project: [{call: POST projects, body: {project: {name: "{stranger}", parent_id: "{id}"}}}]
    credential:
      - *user
      - {call: POST credentials, body: {credential: {type: cert, blob: theirs, user_id: "{their-user}", project_id: "{id}"}}}
    role assignment:
      - *user
      - *reader
      - call: "PUT projects/{id}/users/{their-user}/roles/{role}"
        item: "role_assignments?scope.project.id={id}"
        shows: "{their-user}"
        undo: {call: "DELETE projects/{id}/users/{their-user}/roles/{role}"}
    limit:
      - *service
      - *default-limit
      - {call: POST limits, body: {limits: [{service_id: "{service}", project_id: "{id}", resource_name: toys, resource_limit: 1}]}}
Region:
  children:
    region: [{call: POST regions, body: {region: {id: "{stranger}", parent_region_id: "{id}"}}}]
    endpoint:
      - *service
      - {call: POST endpoints, body: {endpoint: {service_id: "{service}", region_id: "{id}", interface: admin, url: "https://example.com"}}}
    registered limit:
      - *service
      - call: POST registered_limits
        body: {registered_limits: [{service_id: "{service}", region_id: "{id}", resource_name: toys, default_limit: 9}]}
RegisteredLimit:
  children:
    limit:
      - {call: POST limits, body: {limits: [{service_id: "{service}", project_id: "{our-project}", resource_name: widgets, resource_limit: 9}]}}
Role:
  children:
    role assignment:
      - *user
      - call: "PUT projects/{our-project}/users/{their-user}/roles/{id}"
        item: "role_assignments?role.id={id}"
        shows: "{their-user}"
        undo: {call: "DELETE projects/{our-project}/users/{their-user}/roles/{id}"}
    implied role:
      - &role {call: POST roles, as: their-role, body: {role: {name: "{stranger}"}}}
      - {call: "PUT roles/{id}/implies/{their-role}", shows: "{their-role}"}
    prior role:
      - *role
      - {call: "PUT roles/{their-role}/implies/{id}", shows: "{their-role}"}
RoleAssignment:
  item: "projects/{project}/users/{user}/roles/{role}"
Service:
  children:
    endpoint: [{call: POST endpoints, body: {endpoint: {service_id: "{id}", interface: admin, url: "https://example.com"}}}]
    registered limit:
      - {call: POST registered_limits, body: {registered_limits: [{service_id: "{id}", resource_name: "{stranger}", default_limit: 9}]}}
User:
  children:
    credential: [{call: POST credentials, body: {credential: {type: cert, blob: theirs, user_id: "{id}"}}}]
    role assignment:
      - *project
      - *reader
      - call: "PUT projects/{their-project}/users/{id}/roles/{role}"
        item: "role_assignments?user.id={id}"
        shows: "{role}"
        undo: {call: "DELETE projects/{their-project}/users/{id}/roles/{role}"}
    membership:
      - {call: POST groups, as: their-group, body: {group: {name: "{stranger}", domain_id: default}}}
      - call: "PUT groups/{their-group}/users/{id}"
        item: "users/{id}/groups"
        shows: "{their-group}"
        undo: {call: "DELETE groups/{their-group}/users/{id}"}

# --- Cinder

Volume:
  adds:
    metadata: [{call: "POST volumes/{id}/metadata", body: {metadata: {owner: theirs}}}]
  children:
    snapshot: [{call: POST snapshots, body: {snapshot: {name: "{stranger}", volume_id: "{id}"}}}]
VolumeGroup:
  delete: {call: "POST groups/{id}/action", body: {delete: {}}}
  children:
    volume:
      - call: POST volumes
        body: {volume: {name: "{stranger}", size: 1, volume_type: "{volumetype}"}}
        as: volume
      - call: "PUT groups/{id}"
        body: {group: {add_volumes: "{volume}"}}
        item: "volumes/{volume}"
        shows: "{id}"
        undo: {call: "PUT groups/{id}", body: {group: {remove_volumes: "{volume}"}}}
VolumeGroupType:
  adds:
    groupSpecs: [{call: "POST group_types/{id}/group_specs", body: {group_specs: {theirs: "1"}}}]
VolumeQoS:
  adds:
    specs: [{call: "PUT qos-specs/{id}", body: {qos_specs: {read_iops_sec: "9"}}}]
  children:
    volume type:
      - {call: POST types, as: type, body: {volume_type: {name: "{stranger}"}}}
      - call: "GET qos-specs/{id}/associate?vol_type_id={type}"
        item: "qos-specs/{id}/associations"
        shows: "{type}"
        undo: {call: "GET qos-specs/{id}/disassociate?vol_type_id={type}"}
VolumeType:
  spec: {isPublic: false}
  children:
    access of a project:
      - call: "POST types/{id}/action"
        body: {addProjectAccess: {project: "{our-project}"}}
        item: "types/{id}/os-volume-type-access"
        shows: "{our-project}"
        undo: {call: "POST types/{id}/action", body: {removeProjectAccess: {project: "{our-project}"}}}
    volume: [{call: POST volumes, body: {volume: {name: "{stranger}", size: 1, volume_type: "{id}"}}}]

# --- Nova

Flavor:
  adds:
    extraSpecs: [{call: "POST flavors/{id}/os-extra_specs", body: {extra_specs: {"theirs:tier": gold}}}]
  spec: {isPublic: false}
  children:
    access of a project:
      - call: "POST flavors/{id}/action"
        body: {addTenantAccess: {tenant: "{our-project}"}}
        item: "flavors/{id}/os-flavor-access"
        shows: "{our-project}"
        undo: {call: "POST flavors/{id}/action", body: {removeTenantAccess: {tenant: "{our-project}"}}}
HostAggregate:
  closed:
    hosts: It is tried as a child, since the lab's one host must not join another zone
  children:
    host:
      - {call: GET os-services?binary=nova-compute, as: host, id: /services/0/host}
      - call: "POST os-aggregates/{id}/action"
        body: {add_host: {host: "{host}"}}
        id: /aggregate/hosts/0
        item: "os-aggregates/{id}"
        shows: '["{host}"]'
        undo: {call: "POST os-aggregates/{id}/action", body: {remove_host: {host: "{host}"}}}
Server:
  closed:
    securityGroupRefs: They are for the ports that Nova makes, and a minimal server has none
  reads:
    interfaces: "servers/{id}/os-interface"
  adds:
    metadata: [{call: "POST servers/{id}/metadata", body: {metadata: {owner: theirs}}}]
    volumes:
      - call: "POST servers/{id}/os-volume_attachments"
        body: {volumeAttachment: {volumeId: "{volume}"}}
  children:
    volume that goes with its server:
      - call: "POST servers/{id}/os-volume_attachments"
        microversion: "2.79"
        body: {volumeAttachment: {volumeId: "{volume}", delete_on_termination: true}}

# --- Designate

DNSZone:
  children:
    record set: [{call: "POST zones/{id}/recordsets", body: {name: "{stranger}.{status.name}", type: A, records: [192.0.2.9]}}]
    share:
      - *project
      - {call: "POST zones/{id}/shares", body: {target_project_id: "{their-project}"}}

# --- Glance

Image:
  closed:
    customProperties: Glance has them among the image's own fields, so a single case checks a stranger's
  children:
    member:
      - *project
      - {call: "POST images/{id}/members", body: {member: "{their-project}"}, id: /member_id}
MetadefNamespace:
  children:
    object: [{call: "POST metadefs/namespaces/{id}/objects", body: {name: "{stranger}"}, id: /name}]
    property: [{call: "POST metadefs/namespaces/{id}/properties", body: {name: "{stranger}", title: Theirs, type: string}, id: /name}]
    tag: [{call: "POST metadefs/namespaces/{id}/tags/{stranger}", id: /name, item: "metadefs/namespaces/{id}/tags/{stranger}"}]

# --- Barbican and Swift

KeyManagerContainer:
  children:
    consumer:
      - call: "POST containers/{id}/consumers"
        body: &consumer {name: "{stranger}", URL: "https://example.com/{stranger}"}
        item: "containers/{id}/consumers"
        shows: "{stranger}"
        undo: {call: "DELETE containers/{id}/consumers", body: *consumer}
KeyManagerSecret:
  children:
    consumer:
      - call: "POST secrets/{id}/consumers"
        body: &user-of-secret {service: image, resource_type: image, resource_id: "{stranger}"}
        item: "secrets/{id}/consumers"
        shows: "{stranger}"
        undo: {call: "DELETE secrets/{id}/consumers", body: *user-of-secret}
    place in a container:
      - call: POST containers
        body: {name: "{stranger}", type: generic, secret_refs: [{name: theirs, secret_ref: "{id}"}]}
        id: /container_ref
ObjectContainer:
  children:
    object: [{call: "PUT {id}/{stranger}", body: {some: data}, item: "{id}/{stranger}"}]

# --- Placement

ResourceProvider:
  children:
    provider: [{call: POST resource_providers, body: {name: "{stranger}", parent_provider_uuid: "{id}"}, id: /uuid}]
    inventory:
      - call: "PUT resource_providers/{id}/inventories"
        body: {resource_provider_generation: 0, inventories: {VCPU: {total: 1}}}
        item: "resource_providers/{id}/inventories"
        shows: VCPU
    trait:
      - call: "PUT resource_providers/{id}/traits"
        body: {resource_provider_generation: 0, traits: [HW_CPU_X86_AVX]}
        item: "resource_providers/{id}/traits"
        shows: HW_CPU_X86_AVX
    aggregate:
      - call: "PUT resource_providers/{id}/aggregates"
        body: {resource_provider_generation: 0, aggregates: [&aggregate 0b5e3a52-6d0e-4c63-9f5b-1f0a7c9d2e41]}
        item: "resource_providers/{id}/aggregates"
        shows: *aggregate
        undo: {call: "PUT resource_providers/{id}/aggregates", body: {resource_provider_generation: 1, aggregates: []}}

# --- Manila

Share:
  adds:
    metadata: [{call: "POST shares/{id}/metadata", body: {metadata: {owner: theirs}}}]
  children:
    snapshot: [{call: POST snapshots, body: {snapshot: {name: "{stranger}", share_id: "{id}"}}}]
    lock: [{call: POST resource-locks, body: {resource_lock: {resource_id: "{id}", resource_type: share}}}]
    access rule:
      - call: "POST shares/{id}/action"
        body: {allow_access: {access_type: ip, access_to: 192.0.2.9, access_level: ro}}
        item: "share-access-rules/{new}"
        undo: {call: "POST shares/{id}/action", body: {deny_access: {access_id: "{new}"}}}
ShareGroup:
  children:
    share:
      - {call: POST shares, body: {share: {name: "{stranger}", share_proto: NFS, size: 1, share_type: "{sharetype}", share_group_id: "{id}"}},
         undo: {call: "DELETE shares/{new}?share_group_id={id}"}}
ShareNetwork:
  children:
    security service:
      - {call: POST security-services, as: directory, body: {security_service: {type: ldap}}}
      - call: "POST share-networks/{id}/action"
        body: {add_security_service: {security_service_id: "{directory}"}}
        item: "security-services?share_network_id={id}"
        shows: "{directory}"
        undo: {call: "POST share-networks/{id}/action", body: {remove_security_service: {security_service_id: "{directory}"}}}
ShareGroupType:
  spec: {isPublic: false}
  children:
    access of a project:
      - call: "POST share-group-types/{id}/action"
        body: {addProjectAccess: {project: "{our-project}"}}
        item: "share-group-types/{id}/access"
        shows: "{our-project}"
        undo: {call: "POST share-group-types/{id}/action", body: {removeProjectAccess: {project: "{our-project}"}}}
ShareType:
  spec: {isPublic: false}
  children:
    access of a project:
      - call: "POST types/{id}/action"
        body: {addProjectAccess: {project: "{our-project}"}}
        item: "types/{id}/share_type_access"
        shows: "{our-project}"
        undo: {call: "POST types/{id}/action", body: {removeProjectAccess: {project: "{our-project}"}}}
    share: [{call: POST shares, body: {share: {name: "{stranger}", share_proto: NFS, size: 1, share_type: "{id}"}}}]

# --- Heat

Stack:
  reads:
    template: "stacks/{status.name}/{id}/template#"
    files: "stacks/{status.name}/{id}/files#"
    parameters: "stacks/{status.name}/{id}/environment#/parameters"

# --- Magnum

Cluster:
  children:
    node group:
      - {call: "POST clusters/{id}/nodegroups", id: /uuid, body: {name: "{stranger}", node_count: 1}}
ClusterTemplate:
  children:
    cluster:
      - {call: POST clusters, id: /uuid, body: {name: "{stranger}", cluster_template_id: "{id}"}}

# --- Quotas and access

DNSQuota:
  header: [x-auth-all-projects, "true"]
DNSZoneTransferAccept:
  once: An offer can be accepted once, and Designate has no other call for an acceptance than a read.
FlavorAccess:
  listed: "flavors/{flavor_id}/os-flavor-access"
  delete: {call: "POST flavors/{flavor_id}/action", body: {removeTenantAccess: {tenant: "{id}"}}}
ShareAccessRule:
  adds:
    metadata: [{call: "PUT share-access-rules/{id}/metadata", body: {metadata: {owner: theirs}}}]
ShareGroupTypeAccess:
  listed: "share-group-types/{share_group_type_id}/access"
  delete: {call: "POST share-group-types/{share_group_type_id}/action", body: {removeProjectAccess: {project: "{id}"}}}
ShareNetworkSecurityService:
  listed: "security-services?share_network_id={share_network_id}"
  delete: {call: "POST share-networks/{share_network_id}/action", body: {remove_security_service: {security_service_id: "{id}"}}}
ShareTypeAccess:
  listed: "types/{share_type_id}/share_type_access"
  delete: {call: "POST types/{share_type_id}/action", body: {removeProjectAccess: {project: "{id}"}}}
VolumeQoSAssociation:
  listed: "qos-specs/{qos_id}/associations"
  delete: {call: "GET qos-specs/{qos_id}/disassociate?vol_type_id={id}"}
VolumeQuota:
  closed:
    perType: Cinder has no such list, only a key for each type and limit. A single case has a stranger set one.
VolumeTypeAccess:
  listed: "types/{volume_type_id}/os-volume-type-access"
  delete: {call: "POST types/{volume_type_id}/action", body: {removeProjectAccess: {project: "{id}"}}}
