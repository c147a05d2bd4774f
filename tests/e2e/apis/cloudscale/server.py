"""server.py PORT TOKEN: a stand-in for a cloudscale-style API on 127.0.0.1. `GET /v1/everything` lists all it holds.

It is written from the same facts as openapi.yaml, but does not read it.
"""

import json
import re
import sys
import threading
import time
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

ROOT = "/v1/load-balancers"
ROUTE = re.compile(
    rf"{ROOT}(?:/(pools|listeners|health-monitors))?(?:/([0-9a-f-]{{36}})/(members))?(?:/([0-9a-f-]{{36}}))?"
)
BUILD_SECONDS = 2


@dataclass(frozen=True)
class Kind:
    required: set[str]
    fixed: set[str] = field(default_factory=set)
    """Optional fields that only a create takes."""
    mutable: Json = field(default_factory=dict)
    """The fields that an update takes, with their defaults."""


TIMEOUTS = {"timeout_client_data_ms": 50000, "timeout_member_connect_ms": 5000, "timeout_member_data_ms": 50000}
KINDS = {
    "": Kind({"name", "flavor", "zone"}, {"vip_addresses"}, {"name": ""}),
    "pools": Kind({"name", "load_balancer", "algorithm", "protocol"}, mutable={"name": ""}),
    "members": Kind({"name", "protocol_port", "address", "subnet"}, {"monitor_port"}, {"name": "", "enabled": True}),
    "listeners": Kind(
        {"name", "pool", "protocol", "protocol_port"},
        mutable={"name": "", "protocol_port": 0, "allowed_cidrs": [], **TIMEOUTS},
    ),
    "health-monitors": Kind(
        {"pool", "type"},
        mutable={"delay_s": 2, "timeout_s": 1, "up_threshold": 2, "down_threshold": 3, "http": None},
    ),
}


class RefusalError(Exception):
    def __init__(self, status: int, **reasons: str) -> None:
        self.status, self.reasons = status, reasons


@dataclass
class Resource:
    collection: str
    fields: Json
    made: float = field(default_factory=time.monotonic)


@dataclass
class Cloud:
    resources: dict[str, Resource] = field(default_factory=dict)

    def find(self, collection: str, key: str, status: int = 404) -> Resource:
        if key not in self.resources or self.resources[key].collection != collection:
            raise RefusalError(status, detail="Not found.")
        return self.resources[key]

    def show(self, resource: Resource) -> Json:
        shown = dict(resource.fields)
        for name in {"load_balancer", "pool", "subnet"} & shown.keys():
            other = self.resources.get(shown[name])
            shown[name] = {
                "href": f"/{shown[name]}",
                "uuid": shown[name],
                "name": other.fields["name"] if other else "",
            }
        if not resource.collection:
            shown |= {name: {"slug": shown[name], "name": shown[name].upper()} for name in ("flavor", "zone")}
            shown["status"] = "running" if time.monotonic() - resource.made > BUILD_SECONDS else "changing"
            shown["vip_addresses"] = [{"version": 4, "address": "192.0.2.1", "subnet": {"uuid": str(uuid.UUID(int=1))}}]
        return shown

    def create(self, collection: str, body: Json, pool: str | None) -> Resource:
        kind = KINDS[collection]
        check(body, kind.required, kind.required | kind.fixed | kind.mutable.keys())
        fields: Json = {"tags": {}} | kind.mutable | body | ({"pool": pool} if pool else {})
        if "pool" in fields:
            fields["load_balancer"] = self.find("pools", fields["pool"], 400).fields["load_balancer"]
        if collection and self.show(self.find("", fields["load_balancer"], 400))["status"] != "running":
            raise RefusalError(400, detail="The load balancer is still being built.")
        key = str(uuid.uuid4())
        fields |= {"uuid": key, "href": f"/{key}", "created_at": datetime.now(UTC).isoformat()}
        self.resources[key] = Resource(collection, fields)
        return self.resources[key]

    def answer(self, method: str, path: str, body: Json) -> tuple[int, object]:
        if path == "/v1/everything":
            return 200, sorted(self.resources)
        if not (route := ROUTE.fullmatch(path)):
            raise RefusalError(404, detail="Not found.")
        outer, pool, inner, key = route.groups()
        collection = inner or outer or ""
        if pool:
            self.find("pools", pool)
        if not key and method == "POST":
            return 201, self.show(self.create(collection, body, pool))
        if not key:
            found = (it for it in self.resources.values() if it.collection == collection)
            return 200, [self.show(it) for it in found if not pool or it.fields["pool"] == pool]
        resource = self.find(collection, key)
        if method == "PATCH":
            check(body, set(), set(KINDS[collection].mutable))
            resource.fields |= body
        elif method == "DELETE":
            if any(key in (it.fields.get("pool"), it.fields.get("load_balancer")) for it in self.resources.values()):
                raise RefusalError(400, detail="It is in use.")
            del self.resources[key]
        return (200, self.show(resource)) if method == "GET" else (204, None)


def check(body: Json, required: set[str], allowed: set[str]) -> None:
    faults = dict.fromkeys(required - body.keys(), "This field is required.")
    faults |= dict.fromkeys(body.keys() - allowed - {"tags"}, "This field cannot be set.")
    if faults:
        raise RefusalError(400, **faults)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    cloud, lock = Cloud(), threading.Lock()

    def respond(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        try:
            if self.headers["Authorization"] != f"Bearer {sys.argv[2]}":
                raise RefusalError(401, detail="Invalid token.")
            with self.lock:
                status, reply = self.cloud.answer(self.command, self.path.partition("?")[0], body)
        except RefusalError as refusal:
            status, reply = refusal.status, refusal.reasons
        text = b"" if reply is None else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = do_DELETE = respond


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
