"""Deletes objects whose resources have a stranger's children, and then takes the children away.

Every delete must wait and name them, and go through afterwards: what the servers add by themselves holds nothing back.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable

from families import OBJECTS, SERVICES
from hand import Json, Stranger

NAMESPACE = f"children-{os.getpid()}"
GROUP = "openstack.k-orc.cloud"
KINDS = ",".join({f"{kind}.{GROUP}" for _, kind, _ in OBJECTS})
PATIENCE = 90


def kubectl(*arguments: str, stdin: str = "") -> str:
    command = ["kubectl", "--namespace", NAMESPACE, *arguments]
    return subprocess.run(command, input=stdin, text=True, stdout=subprocess.PIPE, check=True).stdout


def manifest(name: str, kind: str, spec: Json) -> Json:
    credentials = {"cloudCredentialsRef": {"secretName": "clouds", "cloudName": "openstack-admin"}}
    return {"apiVersion": f"{GROUP}/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec | credentials}


def statuses() -> dict[str, Json]:
    items = json.loads(kubectl("get", KINDS, "--output", "json"))["items"]
    return {item["metadata"]["name"]: item.get("status", {}) for item in items}


def condition(status: Json, name: str) -> Json:
    return next((found for found in status.get("conditions", []) if found["type"] == name), {})


def message(status: Json) -> str:
    return str(condition(status, "Progressing").get("message"))


def settle(problems: Callable[[], list[str]]) -> None:
    """Waits until there are no problems."""
    deadline = time.monotonic() + PATIENCE
    while found := problems():
        if time.monotonic() > deadline:
            sys.exit("\n".join(found))
        time.sleep(2)


def unavailable() -> list[str]:
    waiting = ((name, it) for name, it in statuses().items() if condition(it, "Available").get("status") != "True")
    return [f"{name} is not Available: {message(status)}" for name, status in waiting]


def unnamed(held: list[tuple[str, str]]) -> list[str]:
    said = {name: message(status) for name, status in statuses().items()}
    lacking = ((name, text) for name, text in held if text not in said.get(name, ""))
    return [f"{name} does not wait for {text}: {said.get(name, 'it has gone')}" for name, text in lacking]


def take_back(stranger: Stranger) -> list[str]:
    """Undoes the changes, last first. One may have to wait for the one before, as a volume does for its detachment."""
    while stranger.undo:
        hand, method, path, body = stranger.undo[-1]
        try:
            hand.call(method, path, body)
        except RuntimeError as error:
            return [str(error)]
        stranger.undo.pop()
    return []


def main() -> None:
    kubectl("create", "namespace", NAMESPACE)
    kubectl("create", "secret", "generic", "clouds", "--from-file", os.environ["OS_CLIENT_CONFIG_FILE"])
    public = {"managementPolicy": "unmanaged", "import": {"filter": {"name": "public"}}}
    items = [manifest(name, kind, {"resource": resource}) for name, kind, resource in OBJECTS]
    items.append(manifest("public", "Network", public))
    kubectl("create", "--filename", "-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    settle(unavailable)

    stranger, ids = Stranger(), {name: status["id"] for name, status in statuses().items()}
    held = [pair for service in SERVICES for pair in service(stranger, ids)]
    kubectl("delete", KINDS, "--all", "--wait=false")
    settle(lambda: unnamed(held))
    print(f"{len({name for name, _ in held})} deletes wait, and name {len(held)} children", flush=True)

    # Each of these calls fails if its child has gone.
    settle(lambda: take_back(stranger))
    settle(lambda: [f"{name} stays: {message(status)}" for name, status in statuses().items()])
    kubectl("delete", "namespace", NAMESPACE, "--wait=false")


if __name__ == "__main__":
    main()
