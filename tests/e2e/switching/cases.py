"""cases.py NAMESPACE SECONDS: what ORC does on DevStack, beyond what the generated cases try.

Prints a line for each case: `pass` or `fail`, its name, and what went wrong, with tabs between.
"""

import hashlib
import json
import string
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml
from servers import Json, Namespace, call_cloud, wait_for
from takeover import API_VERSION, MERGE, is_settled

DISK = b"disk" * (1 << 18)
GLANCE, MANAGER = "Glance", "the manager"

# Who asked for each file, in order.
fetches: dict[str, list[str]] = defaultdict(list)


class Source(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        name = self.path.removeprefix("/")
        client = GLANCE if self.headers.get("User-Agent", "").startswith("Python-urllib") else MANAGER
        fetches[name].append(client)
        if name == "missing" or (name, client) == ("not-for-glance", GLANCE):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(DISK)))
        self.end_headers()
        self.wfile.write(DISK)


def serve(host: str) -> str:
    server = ThreadingHTTPServer((host, 0), Source)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://{host}:{server.server_port}"


def same(found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"{found!r}, not {wanted!r}")


def condition(item: Json, name: str) -> Json:
    return next((it for it in item.get("status", {}).get("conditions", []) if it["type"] == name), {})


def in_cloud(service: str, version: str, path: str) -> Any:
    reply = call_cloud("openstack-admin", service, version, "GET", path)
    reply.raise_for_status()
    return reply.json()


class Cases:
    def __init__(self, namespace: Namespace, seconds: float) -> None:
        self.namespace, self.seconds = namespace, seconds
        self.start: str = namespace.call("GET", self.path("Image", ""))["metadata"]["resourceVersion"]

    def path(self, kind: str, name: str) -> str:
        return self.namespace.path(API_VERSION, f"{kind.lower()}s", name)

    def apply(self) -> None:
        # The lab's Glance may fetch only from 127.0.0.1.
        text = string.Template(Path(__file__).with_suffix(".yaml").read_text()).substitute(
            SOURCE=serve("127.0.0.1"), FILTERED_SOURCE=serve("127.0.0.2"), HASH=hashlib.sha256(DISK).hexdigest()
        )
        self.namespace.create()
        for item in yaml.safe_load_all(text):
            self.namespace.call("POST", self.path(item["kind"], ""), item)

    def until(self, kind: str, name: str, goal: Callable[[Json], bool] = is_settled) -> Json:
        """The object, as it was when it met the goal."""
        seen: list[Json] = []

        def is_met() -> bool:
            seen.append(self.namespace.call("GET", self.path(kind, name)))
            return goal(seen[-1])

        if not wait_for(is_met, self.seconds):
            raise AssertionError(f"{kind} {name} stays at {seen[-1].get('status')}")
        return seen[-1]

    def status(self, kind: str, name: str) -> Any:
        return self.until(kind, name)["status"]

    def filled(self, name: str, attempts: int, clients: list[str]) -> None:
        image = self.until("Image", name)
        same((image["status"]["downloadAttempts"], fetches[name]), (attempts, clients))
        same(condition(image, "Downloading")["status"], "False")
        same(in_cloud("image", "v2", f"images/{image['status']['id']}")["checksum"], hashlib.md5(DISK).hexdigest())

    def failed_import(self) -> None:
        def blames_glance(image: Json) -> bool:
            message: str = condition(image, "Downloading").get("message", "")
            return message.startswith("Glance could not import the content: Task failed")

        # That message goes as the next attempt is announced, so only a watch is sure to see it.
        query = {"watch": "true", "resourceVersion": self.start, "timeoutSeconds": str(int(self.seconds))}
        url = self.namespace.server + self.path("Image", "")
        with self.namespace.session.get(url, params=query, stream=True) as events:
            same(any(blames_glance(json.loads(line)["object"]) for line in events.iter_lines()), True)
        self.filled("not-for-glance", 2, [GLANCE, MANAGER])

    def missing_source(self) -> None:
        image = self.until("Image", "missing", lambda it: condition(it, "Progressing").get("status") == "False")
        same(condition(image, "Progressing")["reason"], "InvalidConfiguration")
        same(fetches["missing"], [GLANCE, MANAGER, GLANCE, MANAGER, MANAGER])
        same((image["status"]["downloadAttempts"], "404" in condition(image, "Downloading")["message"]), (5, True))

    def sorted_tags(self) -> None:
        for name in ("by-glance", "imported"):
            same(self.status("Image", name)["resource"]["tags"], ["apple", "fig", "lime", "pear", "quince"])

    def volume_from_image(self) -> None:
        volume, image = self.status("Volume", "from-image")["resource"], self.status("Image", "by-glance")["id"]
        same((volume["status"], volume["bootable"], volume["imageID"]), ("available", True, image))

    def server_from_volume(self) -> None:
        server = self.status("Server", "from-volume")
        same((server["resource"]["status"], server["resource"].get("imageID", "")), ("ACTIVE", ""))
        root = self.until("Volume", "root", lambda it: it["status"]["resource"]["status"] == "in-use")["status"]
        attached = in_cloud("compute", "v2.1", f"servers/{server['id']}/os-volume_attachments")["volumeAttachments"]
        same([(it["volumeId"], it["device"][-1]) for it in attached], [(root["id"], "a")])

    def disabled_port(self) -> None:
        for is_up, state in ((False, "DOWN"), (True, "ACTIVE"), (False, "DOWN")):
            edit = {"spec": {"resource": {"adminStateUp": is_up}}}
            self.namespace.call("PATCH", self.path("Port", "disabled"), edit, MERGE)
            status = self.status("Port", "disabled")
            port = in_cloud("network", "v2.0", f"ports/{status['id']}")["port"]
            same((port["binding:vif_type"], port["status"], status["resource"]["status"]), ("ovs", state, state))

    def ignored_field(self) -> None:
        status = self.status("Subnet", "published")
        if "dns_publish_fixed_ip" in in_cloud("network", "v2.0", f"subnets/{status['id']}")["subnet"]:
            raise AssertionError("the lab was not started with LAB_DNS_PUBLISH_FIXED_IP=ignored")
        same(status["resource"]["dnsPublishFixedIP"], False)

    def all(self) -> dict[str, Callable[[], None]]:
        return {
            "Glance fetches an image with no hash": lambda: self.filled("by-glance", 1, [GLANCE]),
            "the manager fetches one with a hash": lambda: self.filled("hashed", 1, [MANAGER]),
            "the manager fetches from a host that Glance refuses": lambda: self.filled("filtered", 1, [MANAGER]),
            "a failed import is reported, and the manager makes the next attempt": self.failed_import,
            "an image's tags are sorted": self.sorted_tags,
            "a volume is made from an image": self.volume_from_image,
            "a server boots from a volume": self.server_from_volume,
            "a bound port is DOWN while it is disabled": self.disabled_port,
            "dnsPublishFixedIP settles as false where Neutron ignores it": self.ignored_field,
            "a missing image is tried five times": self.missing_source,
            "the cases' namespace is deleted": lambda: same(self.namespace.delete(self.seconds), ""),
        }


def main(namespace: str, seconds: str) -> None:
    cases = Cases(Namespace(namespace), float(seconds))
    cases.apply()
    for name, case in cases.all().items():
        try:
            case()
        except (AssertionError, LookupError) as error:
            print("fail", name, repr(error), sep="\t", flush=True)
        else:
            print("pass", name, sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
