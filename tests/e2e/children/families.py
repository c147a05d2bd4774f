"""The objects, and the children that a stranger gives their resources.

Each function yields an object's name with a text that its condition must have while it is being deleted.
"""

import time
from collections.abc import Iterator

from hand import Json, Stranger

Held = Iterator[tuple[str, str]]
Ids = dict[str, str]

DISK = {"diskFormat": "raw", "download": {"url": "data:application/octet-stream;base64," + "A" * 1368}}
NO_SERVERS = {"driver_handles_share_servers": "False"}
OTHER = "0123456789abcdef0123456789abcdef"

# Name, kind and `spec.resource`. Nothing refers to those that get children, so no guard holds them.
OBJECTS: list[tuple[str, str, Json]] = [
    ("domain", "Domain", {"enabled": False}),
    ("project", "Project", {}),
    ("user", "User", {}),
    ("group", "Group", {}),
    ("role", "Role", {}),
    ("region", "Region", {}),
    ("service", "Service", {"type": "children"}),
    ("base-service", "Service", {"type": "children-base"}),
    ("endpoint", "Endpoint", {"serviceRef": "base-service", "interface": "admin", "url": "https://example.com"}),
    ("endpoint-group", "EndpointGroup", {"filters": {"interface": "admin"}}),
    ("base-domain", "Domain", {"enabled": False}),
    ("provider", "IdentityProvider", {"domainRef": "base-domain"}),
    ("network", "Network", {"shared": True}),
    ("base-network", "Network", {}),
    ("base-subnet", "Subnet", {"networkRef": "base-network", "cidr": "10.71.0.0/24", "ipVersion": 4}),
    ("port", "Port", {"networkRef": "base-network", "addresses": [{"subnetRef": "base-subnet"}]}),
    ("forwarded", "Port", {"networkRef": "base-network", "addresses": [{"subnetRef": "base-subnet"}]}),
    ("base-port", "Port", {"networkRef": "base-network", "addresses": [{"subnetRef": "base-subnet"}]}),
    ("router", "Router", {}),
    ("floating-ip", "FloatingIP", {"floatingNetworkRef": "public"}),
    ("security-group", "SecurityGroup", {"keepOtherRules": True}),
    ("qos", "QoSPolicy", {"shared": True}),
    ("scope", "AddressScope", {"ipVersion": 4, "shared": True}),
    ("subnet-pool", "SubnetPool", {"prefixes": ["10.72.0.0/16"], "shared": True}),
    ("address-group", "AddressGroup", {}),
    ("label", "MeteringLabel", {}),
    ("zone", "DNSZone", {"name": "children.example.com.", "email": "dns@example.com"}),
    ("image", "Image", {"visibility": "shared", "content": DISK}),
    ("base-image", "Image", {"visibility": "private", "content": DISK}),
    ("namespace", "MetadefNamespace", {}),
    ("flavor", "Flavor", {"disk": 1, "ram": 64, "vcpus": 1, "isPublic": False}),
    ("base-flavor", "Flavor", {"disk": 1, "ram": 64, "vcpus": 1}),
    ("server", "Server", {"flavorRef": "base-flavor", "imageRef": "base-image", "ports": [{"portRef": "base-port"}]}),
    ("volume-type", "VolumeType", {"isPublic": False}),
    ("share", "Share", {"protocol": "NFS", "size": 1}),
    ("share-type", "ShareType", {"isPublic": False, "extraSpecs": NO_SERVERS}),
    ("base-share-type", "ShareType", {"extraSpecs": NO_SERVERS}),
    ("share-group-type", "ShareGroupType", {"isPublic": False, "shareTypeRefs": ["base-share-type"]}),
    ("share-network", "ShareNetwork", {}),
    ("resource-provider", "ResourceProvider", {}),
]


def identity(stranger: Stranger, ids: Ids) -> Held:
    keystone, domain, project, user = stranger.keystone, ids["domain"], ids["project"], ids["user"]
    reader = keystone.call("GET", "roles?name=reader")["roles"][0]["id"]
    for sort in ("user", "group", "role"):
        yield "domain", f"{sort} " + keystone.make(f"{sort}s", sort, name="by-hand", domain_id=domain)
    keystone.call("PATCH", f"domains/{domain}", {"domain": {"enabled": True}})
    yield "domain", "project " + keystone.make("projects", "project", name="by-hand", domain_id=domain)
    keystone.call("PATCH", f"domains/{domain}", {"domain": {"enabled": False}})
    keystone.put("OS-FEDERATION/identity_providers/by-hand", {"identity_provider": {"domain_id": domain}})
    yield "domain", "identity provider by-hand"

    for names, path in [
        (["domain", "group"], f"domains/{domain}/groups/{ids['group']}/roles/{reader}"),
        (["project", "user", "role"], f"projects/{project}/users/{user}/roles/{ids['role']}"),
    ]:
        keystone.put(path)
        yield from ((name, path) for name in names)
    keystone.put(f"groups/{ids['group']}/users/{user}")
    yield from [("group", f"membership of user {user}"), ("user", f"membership of group {ids['group']}")]
    credential = keystone.make("credentials", "credential", user_id=user, project_id=project, type="cert", blob="x")
    yield from [("user", f"credential {credential}"), ("project", f"credential {credential}")]
    keystone.put(f"projects/{project}/users/{stranger.user}/roles/{reader}")
    lent = {"project_id": project, "roles": [{"id": reader}], "impersonation": False}
    trust = keystone.make("OS-TRUST/trusts", "trust", trustor_user_id=stranger.user, trustee_user_id=user, **lent)
    yield from [("user", f"received trust {trust}"), ("project", f"trust {trust}")]

    prior, implied = (keystone.make("roles", "role", name=name) for name in ("prior", "implied"))
    keystone.put(f"roles/{prior}/implies/{ids['role']}")
    keystone.put(f"roles/{ids['role']}/implies/{implied}")
    yield from [("role", f"implication by role {prior}"), ("role", f"implication of role {implied}")]

    what = {"service_id": keystone.make("services", "service", type="by-hand"), "resource_name": "toys"}
    limits: list[tuple[list[str], str, Json]] = [
        ([], "registered_limits", {"default_limit": 1}),
        (["project"], "limits", {"resource_limit": 1, "project_id": project}),
        (["domain"], "limits", {"resource_limit": 1, "domain_id": domain}),
    ]
    for names, key, fields in limits:
        limit = keystone.call("POST", key, {key: [what | fields]})[key][0]["id"]
        keystone.later("DELETE", f"{key}/{limit}")
        yield from ((name, f"limit {limit}") for name in names)

    yield "region", "region " + keystone.make("regions", "region", parent_region_id=ids["region"])
    address = {"service_id": ids["service"], "interface": "admin", "url": "https://example.org"}
    yield "service", "endpoint " + keystone.make("endpoints", "endpoint", **address)
    other = keystone.make("projects", "project", name="filtered")
    keystone.put(f"OS-EP-FILTER/projects/{other}/endpoints/{ids['endpoint']}")
    keystone.put(f"OS-EP-FILTER/endpoint_groups/{ids['endpoint-group']}/projects/{other}")
    yield from ((name, f"association with project {other}") for name in ("endpoint", "endpoint-group"))
    rules = [{"local": [{"user": {"name": "{0}"}}], "remote": [{"type": "REMOTE_USER"}]}]
    keystone.put("OS-FEDERATION/mappings/by-hand", {"mapping": {"rules": rules}})
    path = f"OS-FEDERATION/identity_providers/{ids['provider']}/protocols/saml2"
    yield "provider", "protocol " + keystone.put(path, {"protocol": {"mapping_id": "by-hand"}})


def network(stranger: Stranger, ids: Ids) -> Held:
    neutron, group = stranger.neutron, ids["security-group"]
    for name, sort in {
        "network": "network",
        "security-group": "security_group",
        "qos": "qos_policy",
        "scope": "address_scope",
        "subnet-pool": "subnetpool",
        "address-group": "address_group",
    }.items():
        grant = {"object_type": sort, "object_id": ids[name], "action": "access_as_shared", "target_tenant": OTHER}
        yield name, "RBAC policy " + neutron.make("rbac-policies", "rbac_policy", **grant)
    vlan = {"network_id": ids["network"], "network_type": "vlan", "physical_network": "public"}
    yield "network", "segment " + neutron.make("segments", "segment", name="by-hand", **vlan)
    path = f"qos/policies/{ids['qos']}/dscp_marking_rules"
    yield "qos", "rules " + neutron.make(path, "dscp_marking_rule", dscp_mark=10)
    counted = {"metering_label_id": ids["label"], "direction": "ingress", "source_ip_prefix": "10.0.0.0/8"}
    yield "label", "rule " + neutron.make("metering/metering-label-rules", "metering_label_rule", **counted)
    path = f"routers/{ids['router']}/conntrack_helpers"
    yield "router", "conntrack helper " + neutron.make(path, "conntrack_helper", protocol="tcp", port=21, helper="ftp")

    rule = {"direction": "ingress", "remote_group_id": group}
    # A group's rule about itself is its own, and goes with it.
    neutron.call("POST", "security-group-rules", {"security_group_rule": rule | {"security_group_id": group}})
    other = neutron.make("security-groups", "security_group", name="by-hand")
    made = neutron.make("security-group-rules", "security_group_rule", security_group_id=other, **rule)
    yield "security-group", f"other group's rule {made}"
    for name, field in [("security-group", "resource_id"), ("port", "target_id")]:
        yield name, "log " + neutron.make("log/logs", "log", resource_type="security_group", **{field: ids[name]})

    router = neutron.make("routers", "router", external_gateway_info={"network_id": ids["public"]})
    neutron.call("PUT", f"routers/{router}/add_router_interface", {"subnet_id": ids["base-subnet"]})
    neutron.later("PUT", f"routers/{router}/remove_router_interface", {"subnet_id": ids["base-subnet"]})
    made = neutron.make("floatingips", "floatingip", floating_network_id=ids["public"], port_id=ids["port"])
    yield "port", f"floating IP {made}"
    address = neutron.call("GET", f"ports/{ids['forwarded']}")["port"]["fixed_ips"][0]["ip_address"]
    inside = {"internal_port_id": ids["forwarded"], "internal_ip_address": address, "internal_port": 22}
    path = f"floatingips/{ids['floating-ip']}/port_forwardings"
    made = neutron.make(path, "port_forwarding", protocol="tcp", external_port=22, **inside)
    yield "floating-ip", f"port forwarding {made}"
    yield "forwarded", f"port forwarding of floating IP {ids['floating-ip']}"


def dns_and_images(stranger: Stranger, ids: Ids) -> Held:
    for sort, record in [("A", "192.0.2.1"), ("NS", "ns.example.org.")]:
        fields = {"name": f"{sort.lower()}.children.example.com.", "type": sort, "records": [record]}
        yield "zone", "record set " + stranger.designate.make(f"zones/{ids['zone']}/recordsets", **fields)
    glance, namespace = stranger.glance, f"metadefs/namespaces/{ids['namespace']}"
    glance.call("POST", f"images/{ids['image']}/members", {"member": "other"})
    glance.later("DELETE", f"images/{ids['image']}/members/other")
    yield "image", "member other"
    yield "namespace", "object " + glance.make(f"{namespace}/objects", name="thing")
    yield "namespace", "property " + glance.make(f"{namespace}/properties", name="size", title="Size", type="string")
    glance.call("POST", f"{namespace}/tags/blue")
    glance.later("DELETE", f"{namespace}/tags/blue")
    yield "namespace", "tag blue"


def compute_and_storage(stranger: Stranger, ids: Ids) -> Held:
    nova, cinder, manila, placement = stranger.nova, stranger.cinder, stranger.manila, stranger.placement
    nova.act(f"flavors/{ids['flavor']}", "addTenantAccess", "removeTenantAccess", {"tenant": stranger.project})
    yield "flavor", f"access of project {stranger.project}"
    for name, hand, path in [
        ("volume-type", cinder, "types"),
        ("share-type", manila, "types"),
        ("share-group-type", manila, "share-group-types"),
    ]:
        hand.act(f"{path}/{ids[name]}", "addProjectAccess", "removeProjectAccess", {"project": stranger.project})
        yield name, f"access of project {stranger.project}"

    volume = cinder.make("volumes", "volume", size=1)
    while cinder.call("GET", f"volumes/{volume}")["volume"]["status"] == "creating":
        time.sleep(0.5)
    path = f"servers/{ids['server']}/os-volume_attachments"
    yield "server", "volume " + nova.make(path, "volumeAttachment", volumeId=volume, delete_on_termination=True)

    action = f"shares/{ids['share']}/action"
    rule = manila.call("POST", action, {"allow_access": {"access_type": "ip", "access_to": "192.0.2.1"}})["access"][
        "id"
    ]
    manila.later("POST", action, {"deny_access": {"access_id": rule}})
    yield "share", f"access rule {rule}"
    service = manila.make("security-services", "security_service", type="ldap")
    joined = {"security_service_id": service}
    manila.act(f"share-networks/{ids['share-network']}", "add_security_service", "remove_security_service", joined)
    yield "share-network", f"security service {service}"

    provider = f"resource_providers/{ids['resource-provider']}"
    placement.put(f"{provider}/inventories", {"resource_provider_generation": 0, "inventories": {"VCPU": {"total": 1}}})
    placement.put(f"{provider}/traits", {"resource_provider_generation": 1, "traits": ["HW_CPU_X86_AVX"]})
    aggregates = f"{provider}/aggregates"
    placement.call("PUT", aggregates, [ids["server"]])
    placement.later("PUT", aggregates, [])
    for text in ("inventory of VCPU", "trait HW_CPU_X86_AVX", f"membership of aggregate {ids['server']}"):
        yield "resource-provider", text


SERVICES = [identity, network, dns_and_images, compute_and_storage]
