"""takeover.py STEP NAMESPACE SECONDS METRICS_URL: one step of a switch from Go ORC. Exits 1 with what went wrong.

Go ORC does not run here. Our manager makes the cloud's resources, and `disguise` then replaces each object by what
ORC would have stored for it.
"""

import csv
import hashlib
import lzma
import string
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import yaml
from servers import Json, Namespace, cloud_writes, wait_for

HERE = Path(__file__).parent
GROUP = "openstack.k-orc.cloud"
API_VERSION = f"{GROUP}/v1alpha1"
MERGE, APPLY = "application/merge-patch+json", "application/apply-patch+yaml"
DISK = bytes(3 << 20)
RESYNCS = 3

with (HERE / "../../output/orc-fields.tsv").open() as table:
    ORC_PATHS = {(row["kind"], row["path"]) for row in csv.DictReader(table, delimiter="\t")}
ORC_KINDS = sorted({kind for kind, _ in ORC_PATHS})


class ImageServer(BaseHTTPRequestHandler):
    content = lzma.compress(DISK)

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.content)))
        self.end_headers()
        self.wfile.write(self.content)


def orc_part(kind: str, path: str, value: Any) -> Any:
    """`value` without the fields that ORC lacks."""
    if isinstance(value, list):
        return [orc_part(kind, f"{path}[]", item) for item in value]
    if not isinstance(value, dict):
        return value
    known = (key for key in value if (kind, f"{path}.{key}") in ORC_PATHS)
    return {key: orc_part(kind, f"{path}.{key}", value[key]) for key in known}


def label(item: Json) -> str:
    return f"{item['kind']}/{item['metadata']['name']}"


def is_settled(item: Json) -> bool:
    seen = {(it["reason"], it["observedGeneration"]) for it in item.get("status", {}).get("conditions", [])}
    return seen == {("Success", item["metadata"]["generation"])}


@dataclass
class Switch:
    namespace: Namespace
    seconds: float
    metrics: str

    def path(self, item: Json) -> str:
        return self.namespace.path(item["apiVersion"], f"{item['kind'].lower()}s", item["metadata"]["name"])

    def objects(self) -> Iterator[Json]:
        for kind in ORC_KINDS:
            yield from self.namespace.call("GET", self.namespace.path(API_VERSION, f"{kind.lower()}s"))["items"]

    def apply(self, item: Json, manager: str, part: Json, subresource: str = "") -> Json:
        head = {"apiVersion": item["apiVersion"], "kind": item["kind"]}
        body = head | part | {"metadata": {"name": item["metadata"]["name"], **part.get("metadata", {})}}
        return self.namespace.call("PATCH", f"{self.path(item)}{subresource}?fieldManager={manager}", body, APPLY)

    def expect(self, goal: Callable[[Json], bool], what: str) -> None:
        def late() -> list[Json]:
            return [it for it in self.objects() if not goal(it)]

        if not wait_for(lambda: not late(), self.seconds):
            sys.exit("\n".join(f"{label(it)} {what}: {it.get('status')}" for it in late()) or what)

    def build(self) -> None:
        server = HTTPServer(("127.0.0.1", 0), ImageServer)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        text = string.Template((HERE / "objects.yaml").read_text()).substitute(
            IMAGE_URL=f"http://127.0.0.1:{server.server_port}/disk.xz",
            IMAGE_HASH=hashlib.sha256(ImageServer.content).hexdigest(),
        )
        self.namespace.create()
        for item in yaml.safe_load_all(text):
            self.apply(item, "kubectl", item)
        self.expect(is_settled, "did not settle")
        if missing := set(ORC_KINDS) - {it["kind"] for it in self.objects()}:
            sys.exit(f"objects.yaml lacks {missing}")
        self.expect(lambda it: it["kind"] != "Image" or it["status"]["resource"]["sizeB"] == len(DISK), "is cut short")

    def disguise(self) -> None:
        """Needs the manager to be stopped."""
        # What has an owner goes first and comes back last.
        objects = sorted(self.objects(), key=lambda it: "ownerReferences" in it["metadata"])
        for item in reversed(objects):
            self.namespace.call("PATCH", self.path(item), {"metadata": {"finalizers": None}}, MERGE)
            self.namespace.call("DELETE", self.path(item))
        uids: dict[str, str] = {}
        for item in objects:
            owners = [it | {"uid": uids[it["uid"]]} for it in item["metadata"].get("ownerReferences", [])]
            made = self.apply(item, "kubectl", {"metadata": {"ownerReferences": owners}, "spec": item["spec"]})
            uids[item["metadata"]["uid"]] = made["metadata"]["uid"]
            self.add_finalizers(item)
            self.add_status(item)

    def add_finalizers(self, item: Json) -> None:
        for finalizer in item["metadata"]["finalizers"]:
            kind, _, suffix = finalizer.removeprefix(f"{GROUP}/").partition("-")
            role = "/finalizer" if kind == item["kind"].lower() else suffix and f"/{suffix}"
            self.apply(item, f"{GROUP}/{kind}controller{role}", {"metadata": {"finalizers": [finalizer]}})

    def add_status(self, item: Json) -> None:
        kind, ours = item["kind"], item["status"]
        status = {"conditions": [it | {"observedGeneration": 1} for it in ours["conditions"]]}
        if "resource" in ours and (kind, "status.resource") in ORC_PATHS:
            status["resource"] = orc_part(kind, "status.resource", ours["resource"])
        self.apply(item, f"{GROUP}/{kind.lower()}controller/status", {"status": status}, "/status")
        if "id" in ours:
            path = f"{self.path(item)}/status?fieldManager=manager"
            self.namespace.call("PATCH", path, {"status": {"id": ours["id"]}}, MERGE)

    def rest(self) -> None:
        syncs: dict[str, set[str | None]] = {}

        def has_resynced(item: Json) -> bool:
            seen = syncs.setdefault(label(item), {None})
            seen.add(item["status"].get("lastSyncTime"))
            return is_settled(item) and len(seen) > RESYNCS

        self.expect(has_resynced, "did not resync")
        if writes := cloud_writes(self.metrics):
            sys.exit(f"the manager wrote to the cloud: {dict(writes)}")

    def update(self) -> None:
        """Removing the tags makes status fields go which ORC wrote. Keystone deletes only a disabled domain."""
        edits = {"description": "After", "tags": None, "enabled": False}
        changes: dict[str, Json] = {}
        for item in self.objects():
            resource = item["spec"].get("resource", {})
            if change := {key: it for key, it in edits.items() if key in resource}:
                changes[label(item)] = change
                self.namespace.call("PATCH", self.path(item), {"spec": {"resource": change}}, MERGE)

        def follows(item: Json) -> bool:
            wanted = changes.get(label(item), {}).items()
            return is_settled(item) and all(item["status"]["resource"].get(key) == it for key, it in wanted)

        self.expect(follows, "was not updated")

    def delete(self) -> None:
        sys.exit(self.namespace.delete(self.seconds) or None)


if __name__ == "__main__":
    step, name, seconds, metrics = sys.argv[1:]
    getattr(Switch(Namespace(name), float(seconds), metrics), step)()
