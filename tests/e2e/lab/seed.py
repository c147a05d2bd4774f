"""Fill a freshly started lab through its APIs.

seed.py catalog NAME=PORT...   projects, users and the endpoints of what runs
seed.py resources NAME...      what tests expect to find in a cloud
"""

import os
import sys
from typing import Any

import openstack

CATALOG = {
    "neutron": ("network", ""),
    "octavia": ("load-balancer", ""),
    "glance": ("image", ""),
    "cinder": ("block-storage", "/v3"),
    "placement": ("placement", ""),
    "nova": ("compute", "/v2.1"),
    "designate": ("dns", ""),
    "manila": ("shared-file-system", "/v2"),
    "barbican": ("key-manager", ""),
    "swift": ("object-store", "/v1/AUTH_%(project_id)s"),
    "heat": ("orchestration", "/v1/%(project_id)s"),
    "magnum": ("container-infra", "/v1"),
}


def admin(project: str) -> Any:
    return openstack.connect(
        load_yaml_config=False,
        load_envvars=False,
        auth_url="http://127.0.0.1:15000/v3",
        username="admin",
        password="password",
        project_name=project,
        user_domain_id="default",
        project_domain_id="default",
    )


def catalog(endpoints: list[str]) -> None:
    keystone = admin("admin").identity
    roles = {role.name: role for role in keystone.roles()}
    members = ["member"]
    # That release's Octavia serves only those who have this role.
    if os.environ.get("LAB_OPENSTACK") == "2024.1":
        members.append("load-balancer_member")
        roles[members[-1]] = keystone.create_role(name=members[-1])
    for name, grants in (("service", ["admin", "service"]), ("demo", members)):
        project = keystone.create_project(name=name, domain_id="default")
        user = keystone.create_user(name=name, password="password", domain_id="default")
        for role in grants:
            keystone.assign_project_role_to_user(project, user, roles[role])
    keystone.assign_project_role_to_user(project, next(keystone.users(name="admin")), roles["admin"])

    for name, port in (endpoint.split("=") for endpoint in endpoints):
        if name in CATALOG:
            kind, path = CATALOG[name]
            service = keystone.create_service(name=name, type=kind)
            for interface in ("public", "internal"):
                url = f"http://127.0.0.1:{port}{path}"
                keystone.create_endpoint(service_id=service.id, interface=interface, url=url, region_id="RegionOne")


def resources(services: list[str]) -> None:
    cloud = admin("admin")
    if "neutron" in services:
        public = cloud.network.create_network(
            name="public",
            is_router_external=True,
            is_default=True,
            provider_network_type="flat",
            provider_physical_network="public",
        )
        cloud.network.create_subnet(
            name="public-subnet", network_id=public.id, ip_version=4, cidr="203.0.113.0/24", is_dhcp_enabled=False
        )
    if "glance" in services:
        cloud.image.create_image(
            "blank", data=bytes(1024), disk_format="raw", container_format="bare", visibility="public"
        )
    if "nova" in services:
        cloud.compute.create_flavor(name="m1.tiny", id="1", ram=512, vcpus=1, disk=1)
    if "designate" in services:
        # Once there is any TLD, every zone has to be under one.
        cloud.dns.post("/tlds", json={"name": "com"}).raise_for_status()
    if "manila" in services:
        specs = {"driver_handles_share_servers": "False", "snapshot_support": "True"}
        default = {"share_type": {"name": "default", "extra_specs": specs}}
        cloud.shared_file_system.post("/types", json=default).raise_for_status()
    if "magnum" in services:
        # Magnum picks its driver by the image's distribution.
        image = {"disk_format": "raw", "container_format": "bare", "visibility": "public", "os_distro": "ubuntu"}
        cloud.image.create_image("ubuntu", data=bytes(1024), **image)
    if "heat" in services:
        # Heat gives each stack a project in a domain of its own.
        keystone = cloud.identity
        domain = keystone.create_domain(name="heat")
        user = keystone.create_user(name="heat", password="password", domain_id=domain.id)
        keystone.assign_domain_role_to_user(domain, user, keystone.find_role("admin"))
        keystone.create_role(name="heat_stack_user")


{"catalog": catalog, "resources": resources}[sys.argv[1]](sys.argv[2:])
