"""The release build of `--preset orc`, on the lab's real API server and a stand-in cloud."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path

from cloud import Cloud
from measure import ROOT, row, run, scaffold, table
from wire import ApiServer, Json

LAB = ROOT / "tests/e2e/lab/lab"
GROUP = "openstack.k-orc.cloud"
TYPE = {"apiVersion": f"{GROUP}/v1alpha1", "kind": "Network"}
CLIENTS = 16
FEW, MANY, DEPENDENTS = 1_000, 10_000, 200


def path(namespace: str, plural: str = "networks") -> str:
    return f"/apis/{GROUP}/v1alpha1/namespaces/{namespace}/{plural}"


def manifest(name: str, kind: str = "Network", *, ignored: bool = False, **resource: object) -> Json:
    metadata = {"name": name, "annotations": {f"{GROUP}/controller": "another"} if ignored else None}
    spec = {"cloudCredentialsRef": {"secretName": "cloud", "cloudName": "bench"}, "resource": resource}
    return TYPE | {"kind": kind, "metadata": metadata, "spec": spec}


async def for_each(count: int, job: Callable[[int], Awaitable[object]]) -> None:
    numbers = iter(range(count))

    async def client() -> None:
        for number in numbers:
            await job(number)

    await asyncio.gather(*(client() for _ in range(CLIENTS)))


class Bench:
    def __init__(self, binary: Path) -> None:
        self.binary, self.api, self.cloud = binary, ApiServer(), Cloud()
        self.pid = 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.metrics_port = free.getsockname()[1]
        self.status: Json = {}
        """That of a settled network."""

    @contextlib.asynccontextmanager
    async def manager(self) -> AsyncIterator[None]:
        log = self.binary.with_suffix(".log")
        with log.open("w") as file:
            flags = ["--health-probe-bind-address=0", f"--metrics-bind-address=127.0.0.1:{self.metrics_port}"]
            process = subprocess.Popen([str(self.binary), *flags], stderr=file)
        self.pid = process.pid
        try:
            while "reconciling" not in log.read_text():
                assert process.poll() is None, log.read_text()
                await asyncio.sleep(0.2)
            yield
        finally:
            process.terminate()
            process.wait()

    def resident(self, measure: str = "VmRSS") -> float:
        return int(re.findall(rf"{measure}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024

    async def passes(self) -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.metrics_port)
        writer.write(b"GET /metrics HTTP/1.1\r\nHost: bench\r\nConnection: close\r\n\r\n")
        counts = re.findall(rb"_reconciles_total\{.*\} (\d+)", await reader.read())
        writer.close()
        return sum(map(int, counts))

    async def writes(self) -> int:
        kinds = {"verb": "POST|PUT|PATCH|APPLY|DELETE", "resource": "networks|subnets|secrets|events"}
        return await self.api.metric("apiserver_request_total", **kinds)

    async def watches(self) -> int:
        return await self.api.metric("apiserver_longrunning_requests", verb="WATCH", group=GROUP)

    async def namespace(self, name: str) -> None:
        await self.api.call("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        secret = {"metadata": {"name": "cloud"}, "stringData": self.cloud.secret()}
        await self.api.call("POST", f"/api/v1/namespaces/{name}/secrets", secret)

    async def rate(self, namespace: str, count: int, make: Callable[[str], Awaitable[object]]) -> float:
        """Objects a second, from the first request until a watch has shown all of them settled."""

        async def settle() -> None:
            settled: set[bytes] = set()
            while True:  # The API server ends a watch that falls behind.
                async for event in self.api.watch(path(namespace)):
                    if b"is up to date" in event:
                        settled.update(re.findall(rb'"uid":"(.*?)"', event))
                    if len(settled) == count:
                        return

        await self.namespace(namespace)
        started = time.perf_counter()
        await asyncio.gather(settle(), for_each(count, lambda number: make(f"{namespace}-{number}")))
        return count / (time.perf_counter() - started)

    async def managed(self, namespace: str, count: int) -> float:
        return await self.rate(namespace, count, lambda name: self.api.call("POST", path(namespace), manifest(name)))

    async def bare(self, namespace: str, count: int) -> float:
        """Makes the writes of a create itself, except the Event, for which the manager does not wait either."""

        async def make(name: str) -> None:
            item, head = f"{path(namespace)}/{name}", TYPE | {"metadata": {"name": name}}
            await self.api.call("POST", path(namespace), manifest(name, ignored=True))
            finalizer = {"metadata": {"name": name, "finalizers": [f"{GROUP}/network"]}}
            await self.api.call("PATCH", f"{item}?fieldManager=finalizer", head | finalizer)
            now = datetime.now(UTC).isoformat(timespec="microseconds")
            pending = {"pendingCreate": {"search": name, "startedAt": now}, "scope": self.status["scope"]}
            for status in (pending, self.status):
                body = head | {"status": status | {"controller": "another"}}
                await self.api.call("PATCH", f"{item}/status?fieldManager=status&force=true", body)

        return await self.rate(namespace, count, make)

    async def idle(self, other_watches: int) -> None:
        await asyncio.sleep(5)
        before = self.resident()
        row("Idle, 26 kinds", f"{before:.1f} MiB", "25 MiB", before <= 25)
        watches = await self.watches() - other_watches
        row("Watches of those kinds", str(watches), "26", watches == 26)
        for number in range(200):
            secret = {"metadata": {"name": f"other-{number}"}, "stringData": {"key": "x" * 500_000}}
            await self.api.call("POST", "/api/v1/namespaces/default/secrets", secret)
        growth = self.resident() - before
        row("With 100 MB of other people's Secrets", f"{growth:+.1f} MiB", "Not held", growth < 5)
        await self.api.call("DELETE", "/api/v1/namespaces/default/secrets")

    async def one_create(self) -> None:
        await self.managed("first", 1)
        await asyncio.sleep(1)
        calls, writes = self.cloud.calls, await self.writes()
        await self.api.call("POST", path("first"), manifest("second"))
        await asyncio.sleep(3)
        calls, writes = self.cloud.calls - calls, await self.writes() - writes - 1
        self.status = json.loads(await self.api.call("GET", f"{path('first')}/second"))["status"]
        row("One plain create", f"{calls} cloud calls, {writes} API writes", "3, 4", calls <= 3 and writes <= 4)

    async def quiet(self, name: str, since: tuple[int, int]) -> None:
        """Waits for a pass over every object, and then for 20 s more."""
        async with asyncio.timeout(120):
            while await self.passes() < FEW + MANY:
                await asyncio.sleep(1)
        await asyncio.sleep(20)
        calls, writes, peak = self.cloud.calls - since[0], await self.writes() - since[1], self.resident("VmHWM")
        measured = f"{self.resident():.0f} MiB (at most {peak:.0f}), {calls} cloud calls, {writes} API writes"
        row(name, measured, "100 MiB, 0, 0", peak <= 100 and not calls and not writes)

    async def wake_ups(self) -> None:
        """Counted from before the request that makes the network Available."""
        await self.namespace("waiting")
        for name in (f"dependent-{number}" for number in range(DEPENDENTS)):
            await self.api.call("POST", path("waiting"), manifest(name, ignored=True))
            subnet = manifest(f"{name}-subnet", "Subnet", networkRef=name, ipVersion=4, cidr="10.0.0.0/24")
            await self.api.call("POST", path("waiting", "subnets"), subnet)
        await asyncio.sleep(5)
        delays = []
        for name in (f"dependent-{number}" for number in range(DEPENDENTS)):
            body = TYPE | {"metadata": {"name": name}, "status": self.status | {"controller": "another"}}
            started = time.perf_counter()
            await self.api.call("PATCH", f"{path('waiting')}/{name}/status?fieldManager=status", body)
            delays.append((await self.cloud.subnet_posts.get() - started) * 1000)
            await asyncio.sleep(0.05)
        middle, slow = (sorted(delays)[DEPENDENTS * share // 100 - 1] for share in (50, 99))
        measured = f"{slow:.0f} ms at p99, {middle:.0f} ms at p50"
        row("From a dependency's `Available` to the dependent's POST", measured, "100 ms at p99", slow <= 100)

    async def all(self) -> None:
        table("Manager")
        await self.cloud.start()
        await asyncio.sleep(35)  # The garbage collector starts its own watches within this time.
        other_watches = await self.watches()
        async with self.manager():
            await self.idle(other_watches)
            await self.one_create()
            rates = {count: await self.managed(f"managed-{count}", count) for count in (FEW, MANY)}
            row(f"Logins for {FEW + MANY:,} creates", str(self.cloud.logins), "1", self.cloud.logins == 1)
            await self.wake_ups()
            await asyncio.sleep(5)
            since = self.cloud.calls, await self.writes()
            await self.quiet(f"At rest with {FEW + MANY:,} objects", since)
        async with self.manager():
            await self.quiet("After a restart", since)
        for count, ours in rates.items():
            bare = await self.bare(f"bare-{count}", count)
            measured = f"{ours / bare:.0%} of a bare client's rate ({ours:.0f} against {bare:.0f} a second)"
            row(f"Creating {count:,} objects", measured, "80%", ours / bare >= 0.8)
        growth = rates[FEW] / rates[MANY]
        row(f"Time per object at {MANY:,}", f"{growth:.2f}x that at {FEW:,}", "Flat", growth <= 1.25)


def main(work: Path) -> None:
    crate = work / "orc-controller"
    scaffold(crate, "--preset=orc", "--runtime-path=runtime")
    run("cargo", "build", "--quiet", "--release", cwd=crate)
    binary = Path(shutil.copy(f"{os.environ['CARGO_TARGET_DIR']}/release/manager", work))
    if subprocess.run([LAB, "status"], capture_output=True).returncode == 0:
        raise SystemExit(f"a lab is up, and starting one would discard its data. Run: {LAB} down")
    run(LAB, "up", "kube")
    try:
        run("kubectl", "apply", "-k", crate / "config/crd")
        asyncio.run(Bench(binary).all())
    finally:
        run(LAB, "down")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
