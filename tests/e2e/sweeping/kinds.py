"""The kinds of the swept crate, as `templates/` describes them."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# What cannot be tested on the lab, and why. These are compiled, and their CRDs are submitted.
UNSERVED = {
    "NDPProxy": "The lab has no external IPv6 network",
    "VolumeBackup": "The lab has no backup service",
    "VolumeGroupSnapshot": "Cinder takes one only of a group with volumes, and no kind adds a volume to a group",
}

# The lab's parts beyond `core`. One is named after its client, and the other serves these paths of Neutron's.
EXTRA_CLIENTS = {"container-infra", "key-manager", "object-store", "orchestration"}
PLUGIN_PATHS = ("bgp", "fwaas")


@dataclass(frozen=True)
class Kind:
    name: str
    plural: str
    collection: Json
    cases: list[str]
    owns: list[str]
    manifests: list[Json]
    """An object with every field, after all that it depends on."""

    @property
    def client(self) -> str:
        return str(self.collection["client"])

    @property
    def part(self) -> str:
        """The part of the lab that serves it."""
        if self.client == "network" and self.collection["path"].startswith(PLUGIN_PATHS):
            return "network-plugins"
        return self.client if self.client in EXTRA_CLIENTS else "core"

    @property
    def checks(self) -> list[str]:
        """The names of all that has to pass for it to be verified."""
        derived = ("convergence", "neighbour", "values", "takeover")
        return [*self.cases, *(f"{self.name.lower()}-{check}" for check in derived)]


def load(folder: str) -> dict[str, Kind]:
    dumps = (json.loads(path.read_text()) for path in sorted(Path(folder).glob("*.json")))
    kinds = (Kind(**{field.name: dump[field.name] for field in fields(Kind)}) for dump in dumps)
    return {kind.name: kind for kind in kinds}
