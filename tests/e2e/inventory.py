"""Print what the lab's cloud holds, in every project, one sorted line per resource.

Run it with the lab's Python, after `eval "$(lab/lab env)"`. Only services in the catalog are asked.
Children that cannot outlive their parent (members, L7 rules, record sets) are covered by the parent.
Barbican and Swift list only one project, which is `demo`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import openstack

Item = dict[str, Any]


@dataclass(frozen=True)
class Listing:
    """One list call. `{user}` in the path stands for each user in turn."""

    path: str
    key: str
    extension: str = ""
    """The extension of Neutron's without which there is no such path."""


def plain(paths: str) -> list[Listing]:
    """Listings whose reply is keyed by the path's last segment."""
    return [Listing(path, path.split("?")[0].split("/")[-1].replace("-", "_")) for path in paths.split()]


LISTINGS = {
    "identity": [
        *plain("domains projects users groups roles regions services endpoints credentials role_assignments"),
        *plain("limits registered_limits OS-TRUST/trusts users/{user}/application_credentials"),
        *plain("OS-OAUTH1/consumers OS-EP-FILTER/endpoint_groups OS-FEDERATION/mappings"),
        *plain("OS-FEDERATION/identity_providers OS-FEDERATION/service_providers"),
    ],
    "network": [
        *plain("networks subnets ports routers floatingips security-groups security-group-rules trunks segments"),
        *plain("subnetpools address-scopes address-groups rbac-policies qos/policies"),
        *plain("flavors service_profiles local_ips log/logs metering/metering-labels network_segment_ranges"),
        *plain("default-security-group-rules vpn/ikepolicies vpn/ipsecpolicies vpn/endpoint-groups vpn/vpnservices"),
        *plain("fwaas/firewall_rules fwaas/firewall_policies fwaas/firewall_groups"),
        Listing("bgp-speakers", "bgp_speakers", "bgp"),
        Listing("bgp-peers", "bgp_peers", "bgp"),
        Listing("bgpvpn/bgpvpns", "bgpvpns", "bgpvpn"),
    ],
    "load-balancer": [
        *plain("lbaas/loadbalancers lbaas/listeners lbaas/pools lbaas/healthmonitors lbaas/l7policies"),
        *plain("lbaas/flavors lbaas/flavorprofiles"),
        Listing("lbaas/availabilityzones", "availability_zones"),
        Listing("lbaas/availabilityzoneprofiles", "availability_zone_profiles"),
    ],
    "image": plain("images?visibility=all metadefs/namespaces"),
    "block-storage": [
        *plain("volumes?all_tenants=1 snapshots?all_tenants=1 backups?all_tenants=1 qos-specs"),
        *plain("groups?all_tenants=1 group_snapshots?all_tenants=1 group_types?is_public=None"),
        Listing("types?is_public=None", "volume_types"),
    ],
    "placement": plain("resource_providers resource_classes traits?name=startswith:CUSTOM_"),
    "shared-file-system": [
        *plain("shares?all_tenants=1 snapshots?all_tenants=1 share-networks?all_tenants=1 share-groups?all_tenants=1"),
        *plain("security-services?all_tenants=1 share-group-types?is_public=all"),
        Listing("types?is_public=all", "share_types"),
    ],
    "compute": [
        *plain("servers?all_tenants=1 flavors?is_public=None"),
        Listing("os-server-groups?all_projects=1", "server_groups"),
        Listing("os-aggregates", "aggregates"),
        Listing("os-keypairs?user_id={user}", "keypairs"),
    ],
    "dns": plain("zones tlds tsigkeys blacklists"),
    "key-manager": plain("secrets containers orders"),
    "object-store": [Listing("?format=json", "containers")],
    "orchestration": plain("stacks"),
    "container-infra": plain("clusters clustertemplates"),
}

# Far above what a lab holds, for the services whose default page is short.
PAGE = {"image": {"limit": 1000}, "dns": {"limit": 1000}, "key-manager": {"limit": 100}}
DEFAULT_FIREWALL = re.compile(r"default( (in|e)gress( ipv[46])?)?")
HEADERS = {
    "block-storage": {"OpenStack-API-Version": "volume 3.14"},
    "compute": {"OpenStack-API-Version": "compute 2.10"},
    "dns": {"X-Auth-All-Projects": "true"},
    "placement": {"OpenStack-API-Version": "placement 1.6"},
    "shared-file-system": {"X-OpenStack-Manila-API-Version": "2.65"},
}


def main() -> None:
    cloud = openstack.connect(cloud="openstack-admin")
    running = {service.type for service in cloud.identity.services()}
    users = [user.id for user in cloud.identity.users()]
    extensions = {it.alias for it in cloud.network.extensions()} if "network" in running else set()
    found = [
        (service, listing.key, item)
        for service, listings in LISTINGS.items()
        if service in running
        for listing in listings
        if not listing.extension or listing.extension in extensions
        for item in fetch(cloud, service, listing, users)
    ]
    # Neutron gives a project its `default` security group unasked, and keeps it when the project goes.
    implicit = {item["id"] for _, key, item in found if key == "security_groups" and item["name"] == "default"}
    lines = (
        f"{service} {key} {describe(item)}"
        for service, key, item in found
        if item.get("id") not in implicit and item.get("security_group_id") not in implicit
        # It does the same with a firewall group, its policies and their rules.
        if not (key.startswith("firewall_") and DEFAULT_FIREWALL.fullmatch(item["name"]))
    )
    print(*sorted(lines), sep="\n")


def fetch(cloud: Any, service: str, listing: Listing, users: list[str]) -> Iterator[Item]:
    """The items of one listing. A failed call raises: it must not read as an empty cloud."""
    client = getattr(cloud, service.replace("-", "_"))
    for path in {listing.path.format(user=user) for user in users}:
        reply = client.get(path, params=PAGE.get(service), headers=HEADERS.get(service, {}))
        reply.raise_for_status()
        body = reply.json()
        items = body if service == "object-store" else body[listing.key]
        yield from ({"name": item} if isinstance(item, str) else item for item in items)


def describe(item: Item) -> str:
    """The resource's ID and name, or all of it for the few that have neither."""
    item = item.get("keypair", item)
    fields = ("id", "uuid", "secret_ref", "container_ref", "name", "stack_name")
    return " ".join(str(item[field]) for field in fields if item.get(field)) or str(item)


if __name__ == "__main__":
    main()
