"""Where a manager is measured: its process, the lab's API server, the stand-in cloud, and the objects there."""

import asyncio
import contextlib
import json
import re
import socket
import subprocess
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from cloud import Cloud
from wire import ApiServer, Json

GROUP = "bench.k-orc.example"
"""Of its own, so that the lab may hold other objects."""
CLIENTS = 16
SETTLED = b"is up to date"


async def for_each(count: int, job: Callable[[int], Awaitable[object]]) -> None:
    numbers = iter(range(count))

    async def client() -> None:
        for number in numbers:
            await job(number)

    await asyncio.gather(*(client() for _ in range(CLIENTS)))


def head(kind: str, name: str) -> Json:
    return {"apiVersion": f"{GROUP}/v1alpha1", "kind": kind, "metadata": {"name": name}}


class Manager:
    """A manager's process."""

    def __init__(self, pid: int, metrics_port: int) -> None:
        self.pid, self.metrics_port = pid, metrics_port

    def resident(self, measure: str = "VmRSS") -> float:
        return int(re.findall(rf"{measure}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024

    def processor_seconds(self) -> float:
        return time.clock_gettime(~self.pid << 3 | 2)  # What `clock_getcpuclockid` returns on Linux.

    async def passes(self) -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.metrics_port)
        writer.write(b"GET /metrics HTTP/1.1\r\nHost: bench\r\nConnection: close\r\n\r\n")
        counts = re.findall(rb"_reconciles_total\{.*\} (\d+)", await reader.read())
        writer.close()
        return sum(map(int, counts))


class Namespace:
    def __init__(self, api: ApiServer, name: str) -> None:
        self.api, self.name = api, name
        self.secrets = f"/api/v1/namespaces/{name}/secrets"
        self.kinds: set[str] = set()

    def path(self, kind: str = "Network") -> str:
        return f"/apis/{GROUP}/v1alpha1/namespaces/{self.name}/{kind.lower()}s"

    async def create(self, name: str, kind: str = "Network", **resource: object) -> None:
        await self.post(head(kind, name), {"resource": resource})

    async def create_ignored(self, name: str, kind: str = "Network") -> None:
        """An object that is another controller's."""
        manifest = head(kind, name)
        manifest["metadata"]["annotations"] = {f"{GROUP}/controller": "another"}
        await self.post(manifest, {"managementPolicy": "unmanaged", "import": {"id": str(uuid.uuid4())}})

    async def post(self, manifest: Json, spec: Json) -> None:
        self.kinds.add(manifest["kind"])
        credentials = {"cloudCredentialsRef": {"secretName": "cloud", "cloudName": "bench"}}
        await self.api.call("POST", self.path(manifest["kind"]), manifest | {"spec": spec | credentials})

    async def set_status(self, name: str, status: Json, kind: str = "Network") -> None:
        body = head(kind, name) | {"status": status | {"controller": "another"}}
        await self.api.call("PATCH", f"{self.path(kind)}/{name}/status?fieldManager=status&force=true", body)

    async def make_available(self, name: str, kind: str = "Network") -> str:
        """Returns the ID that it gives the ignored object."""
        condition = {"type": "Available", "status": "True", "reason": "Success", "message": ""}
        now = {"observedGeneration": 1, "lastTransitionTime": "2091-01-01T00:00:00Z"}
        await self.set_status(name, {"id": (id := str(uuid.uuid4())), "conditions": [condition | now]}, kind)
        return id

    async def until(self, count: int, text: bytes = SETTLED, kind: str = "Network") -> None:
        """Returns once a watch has shown `text` in so many objects."""
        seen: set[bytes] = set()
        while True:  # The API server ends a watch that falls behind.
            async for event in self.api.watch(self.path(kind)):
                if text in event:
                    seen.update(re.findall(rb'"uid":"(.*?)"', event))
                if len(seen) >= count:
                    return

    async def seconds_to_settle(self, count: int, make: Callable[[str], Awaitable[object]]) -> float:
        """From the first request until a watch has shown all the networks settled."""
        started = time.perf_counter()
        await asyncio.gather(self.until(count), for_each(count, lambda number: make(f"{self.name}-{number}")))
        return time.perf_counter() - started

    async def events(self) -> int:
        return await self.api.count(f"/apis/events.k8s.io/v1/namespaces/{self.name}/events")

    async def remove(self) -> None:
        for path in [*map(self.path, self.kinds), self.secrets]:
            await self.empty(path)
        await self.api.call("DELETE", f"/api/v1/namespaces/{self.name}")

    async def empty(self, path: str) -> None:
        items = [it["metadata"] for it in json.loads(await self.api.call("GET", path))["items"]]

        async def remove(number: int) -> None:
            item = f"{path}/{items[number]['name']}"
            if items[number].get("finalizers"):
                await self.api.call("PATCH", item, {"metadata": {"finalizers": None}})
            await self.api.call("DELETE", item)

        await for_each(len(items), remove)


class Stage:
    def __init__(self) -> None:
        self.api, self.cloud = ApiServer(), Cloud()
        self.namespaces: list[Namespace] = []

    @contextlib.asynccontextmanager
    async def manager(self, binary: Path, *flags: str) -> AsyncIterator[Manager]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        log = binary.with_name(f"{binary.name}.log")
        with log.open("w") as file:
            addresses = "--health-probe-bind-address=0", f"--metrics-bind-address=127.0.0.1:{port}"
            process = subprocess.Popen([binary, *addresses, *flags], stderr=file)
        try:
            while "reconciling" not in log.read_text():
                assert process.poll() is None, log.read_text()
                await asyncio.sleep(0.2)
            yield Manager(process.pid, port)
        finally:
            process.terminate()
            process.wait()

    @contextlib.asynccontextmanager
    async def scene(self) -> AsyncIterator[None]:
        """Leaves no object and no resource behind."""
        try:
            yield
        finally:
            while self.namespaces:
                await self.namespaces.pop().remove()
            self.cloud.clear()

    async def namespace(self) -> Namespace:
        """A new one, with the Secret for the cloud."""
        namespace = Namespace(self.api, f"bench-{uuid.uuid4().hex[:8]}")
        await self.api.call("POST", "/api/v1/namespaces", {"metadata": {"name": namespace.name}})
        self.namespaces.append(namespace)
        secret = {"metadata": {"name": "cloud"}, "stringData": self.cloud.secret()}
        await self.api.call("POST", namespace.secrets, secret)
        return namespace

    async def writes(self) -> int:
        """To our objects, and the events about them."""
        count = await self.api.metric("apiserver_request_total", verb="POST|PUT|PATCH|APPLY|DELETE", group=GROUP)
        return count + sum([await namespace.events() for namespace in self.namespaces])

    async def watches(self) -> int:
        return await self.api.metric("apiserver_longrunning_requests", verb="WATCH", group=GROUP)
