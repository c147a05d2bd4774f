"""Print the firewall rules and policies of every project in the lab's Neutron, one line each.

Run it with the lab's Python, after `eval "$(lab/lab env)"`.
"""

import re
from typing import Any

import openstack

FIELDS = ("action", "protocol", "destination_port", "source_ip_address")
# Neutron makes these for a project when it first lists any.
DEFAULT = re.compile(r"default (in|e)gress( ipv[46])?")


def main() -> None:
    network = openstack.connect(cloud="openstack-admin").network

    def fetch(key: str) -> list[dict[str, Any]]:
        reply = network.get(f"fwaas/{key}")
        reply.raise_for_status()
        return [item for item in reply.json()[key] if not DEFAULT.fullmatch(item["name"])]

    rules = {rule["id"]: rule for rule in fetch("firewall_rules")}
    for rule in rules.values():
        print("rule", rule["name"], *(f"{field}={rule[field]}" for field in FIELDS if rule[field]))
    for policy in fetch("firewall_policies"):
        print("policy", policy["name"], *(rules[it]["name"] if it in rules else it for it in policy["firewall_rules"]))


if __name__ == "__main__":
    main()
