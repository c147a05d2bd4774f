"""Calls the lab's cloud as a stranger would, and remembers how to undo each change."""

from typing import Any

import openstack

Json = dict[str, Any]

HEADERS = {
    "compute": {"OpenStack-API-Version": "compute 2.79"},
    "placement": {"OpenStack-API-Version": "placement 1.18"},
    "shared_file_system": {"X-OpenStack-Manila-API-Version": "2.65"},
}


class Hand:
    """An administrator's calls to one service."""

    def __init__(self, cloud: Any, service: str, undo: list[tuple["Hand", str, str, Any]]) -> None:
        self.client, self.headers, self.undo = getattr(cloud, service), HEADERS.get(service, {}), undo

    def call(self, method: str, path: str, body: Any = None) -> Any:
        reply = self.client.request(path, method, json=body, headers=dict(self.headers))
        if not reply.ok:
            raise RuntimeError(f"{method} {path}: {reply.status_code} {reply.text}")
        return reply.json() if reply.text else None

    def later(self, method: str, path: str, body: Any = None) -> None:
        self.undo.append((self, method, path, body))

    def make(self, path: str, envelope: str = "", /, **fields: Any) -> str:
        """Creates a resource, and gives its ID, or its name if it has none."""
        reply = self.call("POST", path, {envelope: fields} if envelope else fields)
        made = reply[envelope] if envelope else reply
        key = str(made.get("id") or made["name"])
        self.later("DELETE", f"{path}/{key}")
        return key

    def put(self, path: str, body: Any = None) -> str:
        """Creates what its path names, and gives the path's last segment."""
        self.call("PUT", path, body)
        self.later("DELETE", path)
        return path.rsplit("/", 1)[1]

    def act(self, path: str, do: str, undo: str, body: Json) -> None:
        self.call("POST", f"{path}/action", {do: body})
        self.later("POST", f"{path}/action", {undo: body})


class Stranger:
    """Whoever else uses the cloud."""

    def __init__(self) -> None:
        cloud = openstack.connect(cloud="openstack-admin")
        self.undo: list[tuple[Hand, str, str, Any]] = []
        self.project: str = cloud.current_project_id
        self.user: str = cloud.current_user_id
        self.keystone = Hand(cloud, "identity", self.undo)
        self.neutron = Hand(cloud, "network", self.undo)
        self.nova = Hand(cloud, "compute", self.undo)
        self.cinder = Hand(cloud, "block_storage", self.undo)
        self.glance = Hand(cloud, "image", self.undo)
        self.designate = Hand(cloud, "dns", self.undo)
        self.manila = Hand(cloud, "shared_file_system", self.undo)
        self.placement = Hand(cloud, "placement", self.undo)
