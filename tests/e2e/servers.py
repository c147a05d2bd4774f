"""Direct lines to the lab's API server and cloud, and to the manager's metrics."""

import base64
import functools
import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import openstack
import requests
import yaml

Json = dict[str, Any]


def wait_for(check: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not check():
        if time.monotonic() > deadline:
            return False
        time.sleep(1)
    return True


class Namespace:
    """A namespace with the Secret `openstack-clouds`."""

    def __init__(self, name: str) -> None:
        self.name = name
        config = yaml.safe_load(Path(os.environ["KUBECONFIG"]).read_text())
        cluster = config["clusters"][0]["cluster"]
        self.server = cluster["server"]
        self.authority = tempfile.NamedTemporaryFile(buffering=0)  # noqa: SIM115
        self.authority.write(base64.b64decode(cluster["certificate-authority-data"]))
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.verify = self.authority.name
        self.session.headers["Authorization"] = f"Bearer {config['users'][0]['user']['token']}"

    def create(self) -> None:
        self.call("POST", "/api/v1/namespaces", {"metadata": {"name": self.name}})
        clouds = {"clouds.yaml": Path(os.environ["OS_CLIENT_CONFIG_FILE"]).read_text()}
        self.call("POST", self.path("v1", "secrets"), {"metadata": {"name": "openstack-clouds"}, "stringData": clouds})

    def path(self, api_version: str, plural: str, name: str = "") -> str:
        root = "apis" if "/" in api_version else "api"
        return f"/{root}/{api_version}/namespaces/{self.name}/{plural}/{name}".rstrip("/")

    def call(self, method: str, path: str, body: object = None, media_type: str = "application/json") -> Json:
        reply = self.session.request(method, self.server + path, json=body, headers={"Content-Type": media_type})
        if not reply.ok:
            raise LookupError(reply.json()["message"])
        result: Json = reply.json()
        return result

    def delete(self, seconds: float) -> str:
        """Deletes it. Returns what holds it up, if anything does."""
        path = f"/api/v1/namespaces/{self.name}"
        self.call("DELETE", path)
        if wait_for(lambda: self.session.get(self.server + path).status_code == 404, seconds):
            return ""
        conditions = self.call("GET", path)["status"].get("conditions", [])
        return "; ".join(it["message"] for it in conditions if it["status"] == "True") or "it is still there"


@functools.cache
def login(cloud: str) -> Any:
    return openstack.connect(cloud=cloud).session


def call_cloud(cloud: str, service: str, version: str, method: str, path: str, **options: Any) -> requests.Response:
    """One call below a service's versioned root. `options` are those of keystoneauth's `request`."""
    session = login(cloud)
    root = session.get_endpoint(service_type=service, interface="public").rstrip("/")
    if not root.endswith(version):
        root += f"/{version}"
    reply: requests.Response = session.request(f"{root}/{path}", method, raise_exc=False, **options)
    return reply


def cloud_writes(metrics_url: str) -> Counter[str]:
    """The manager's calls other than reads and logins, by kind."""
    session = requests.Session()
    session.trust_env = False
    counts: Counter[str] = Counter()
    for labels, count in re.findall(r"^orc_cloud_requests_total\{(.*)\} (\d+)$", session.get(metrics_url).text, re.M):
        found = dict(re.findall(r'(\w+)="([^"]*)"', labels))
        if found["method"] != "GET" and found["service"] != "login":
            counts[found["kind"]] += int(count)
    return counts
