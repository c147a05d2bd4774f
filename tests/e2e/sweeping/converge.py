"""converge.py FOLDER METRICS_URL SECONDS KINDS: check that settled objects rest, and that drift is undone.

Prints a line for each kind: `pass` or `fail`, the check's name and the reason, with tabs between them.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import requests
from kinds import Json, Kind, load
from servers import Namespace, call_cloud, cloud_writes, wait_for

RESYNCS = 3
RESYNC_PERIOD = "3s"


@dataclass
class Subject:
    """One kind's object, and what has been seen of it."""

    kind: Kind
    namespace: Namespace
    failure: str = ""
    status: Json = field(default_factory=dict)
    syncs: set[str] = field(default_factory=set)
    before: Json = field(default_factory=dict)

    def create(self, plurals: dict[str, str]) -> None:
        self.kind.manifests[-1]["spec"]["resyncPeriod"] = RESYNC_PERIOD
        try:
            for manifest in self.kind.manifests:
                path = self.namespace.path(manifest["apiVersion"], plurals.get(manifest["kind"], "secrets"))
                self.namespace.call("POST", path + "?fieldValidation=Strict", manifest)
        except LookupError as error:
            self.failure = f"the API server refused it: {error}"

    def is_settled(self) -> bool:
        manifest = self.kind.manifests[-1]
        path = self.namespace.path(manifest["apiVersion"], self.kind.plural, manifest["metadata"]["name"])
        self.status = self.namespace.call("GET", path).get("status", {})
        return {it["reason"] for it in self.status.get("conditions", [])} == {"Success"}

    def has_resynced(self) -> bool:
        if self.is_settled():
            self.syncs.add(self.status["lastSyncTime"])
        return len(self.syncs) > RESYNCS

    def call(self, method: str, path: str, body: object = None) -> requests.Response:
        api = self.kind.collection
        named = (it["spec"].get("cloudCredentialsRef") for it in self.kind.manifests if "spec" in it)
        cloud = next(filter(None, named))["cloudName"]
        headers = {"Content-Type": (method == "PATCH" and api["json_patch"]) or "application/json"}
        if version := api["microversion"]:
            name = "volume" if api["client"] == "block-storage" else api["client"]
            headers |= {"OpenStack-API-Version": f"{name} {version}", "X-OpenStack-Manila-API-Version": version}
        data = None if body is None else json.dumps(body)
        return call_cloud(cloud, api["client"], api["service_version"], method, path, data=data, headers=headers)

    def item_path(self) -> str:
        if self.kind.name == "RoleAssignment":
            return "projects/{projectID}/users/{userID}/roles/{roleID}".format(**self.status["resource"])
        return str(self.kind.collection["item_path"]).format(id=self.status["id"], **self.status.get("parentIDs", {}))

    def read(self) -> Json:
        """The fields that the drift changes, as the cloud has them. Empty if the resource is not there."""
        reply = self.call("GET", self.item_path())
        if not reply.ok or not self.kind.update:
            return {"exists": True} if reply.ok else {}
        envelope = self.kind.collection["envelope"]
        whole: Any = reply.json()[envelope] if envelope else reply.json()
        changed = self.kind.update[envelope] if envelope else self.kind.update
        names = [it["path"][1:] for it in changed] if isinstance(changed, list) else [*changed]
        values = {name: whole.get(name, whole.get(name.removeprefix("display_"))) for name in [*names, "tags"]}
        return {name: sorted(it, key=json.dumps) if isinstance(it, list) else it for name, it in values.items()}

    def drift(self) -> bool:
        """Changes the resource, or deletes one that cannot be changed. False if it is busy."""
        self.before, path = self.before or self.read(), self.item_path()
        if self.kind.update:
            reply = self.call(self.kind.collection["update_verb"], path, self.kind.update)
            if reply.ok and self.kind.has_tags_endpoint:
                reply = self.call("PUT", f"{path}/tags", {"tags": ["drifted"]})
        elif self.kind.name == "RouterInterface":
            action = f"routers/{self.status['resource']['routerID']}/remove_router_interface"
            reply = self.call("PUT", action, {"port_id": self.status["id"]})
        elif self.kind.name == "VolumeGroup":
            reply = self.call("POST", f"{path}/action", {"delete": {}})
        else:
            reply = self.call("DELETE", path)
        if not self.before or (not reply.ok and reply.status_code != 409):
            self.failure = f"it could not be made to drift: {reply.status_code} {reply.text}"
        return reply.ok or bool(self.failure)

    def message(self) -> str:
        return " ".join(it["message"] for it in self.status.get("conditions", []) if it["type"] == "Progressing")


def all_reach(subjects: list[Subject], goal: Callable[[Subject], bool], what: str, seconds: float) -> None:
    pending = [subject for subject in subjects if not subject.failure]

    def advance() -> bool:
        pending[:] = [subject for subject in pending if not goal(subject)]
        return not pending

    wait_for(advance, seconds)
    for subject in pending:
        subject.failure = f"{what}: {subject.message()}"


def main(folder: str, metrics: str, timeout: str, names: str) -> None:
    kinds, seconds, namespace = load(folder), float(timeout), Namespace(f"convergence-{os.getpid()}")
    namespace.create()
    subjects = [Subject(kinds[name], namespace) for name in names.split(",")]
    for subject in subjects:
        subject.create({kind.name: kind.plural for kind in kinds.values()})
    all_reach(subjects, Subject.is_settled, "it did not settle", seconds)

    # What nothing refers to may still be on its way.
    def is_quiet() -> bool:
        before = cloud_writes(metrics)
        time.sleep(3)
        return all(before[it.kind.name] == cloud_writes(metrics)[it.kind.name] for it in subjects if not it.failure)

    wait_for(is_quiet, 15)
    at_rest = cloud_writes(metrics)
    all_reach(subjects, Subject.has_resynced, "it did not resync", seconds)
    rested = cloud_writes(metrics)
    for subject in subjects:
        if count := not subject.failure and rested[subject.kind.name] - at_rest[subject.kind.name]:
            subject.failure = f"{count} writes in {RESYNCS} resyncs"

    def is_mended(it: Subject) -> bool:
        return it.is_settled() and cloud_writes(metrics)[it.kind.name] > rested[it.kind.name] and it.read() == it.before

    all_reach(subjects, Subject.drift, "it stayed busy", seconds)
    all_reach(subjects, is_mended, "the drift was not undone", seconds)

    for subject in subjects:
        reason = " ".join(subject.failure.split())[:600]
        print("fail" if reason else "pass", subject.kind.convergence, reason, sep="\t", flush=True)
    if obstacle := namespace.delete(seconds):
        print("fail", f"the namespace {namespace.name} is deleted", obstacle, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
