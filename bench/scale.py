"""How the manager bears many objects: its memory, its rest, its wake-ups, and its rate beside a bare client's."""

import asyncio
import json
import time
from datetime import UTC, datetime
from pathlib import Path

from measure import row, table
from stage import GROUP, Manager, Stage, head
from wire import Json

FEW, MANY, DEPENDENTS = 1_000, 10_000, 200


async def idle(stage: Stage, manager: Manager, other_watches: int) -> None:
    await asyncio.sleep(5)
    watches = await stage.watches() - other_watches
    row("Watches of 26 kinds", str(watches), "26", watches == 26)
    namespace, before = await stage.namespace(), manager.resident()
    for number in range(200):
        secret = {"metadata": {"name": f"other-{number}"}, "stringData": {"key": "x" * 500_000}}
        await stage.api.call("POST", namespace.secrets, secret)
    growth = manager.resident() - before
    row("With 100 MB of other people's Secrets", f"{growth:+.1f} MiB", "Not held", growth < 5)
    await stage.api.call("DELETE", namespace.secrets)


async def managed_rate(stage: Stage, count: int) -> tuple[float, Json]:
    """Objects a second, and one of them as it has settled."""
    namespace = await stage.namespace()
    seconds = await namespace.seconds_to_settle(count, namespace.create)
    return count / seconds, json.loads(await stage.api.call("GET", f"{namespace.path()}/{namespace.name}-0"))


async def bare_rate(stage: Stage, count: int, settled: Json) -> float:
    """Makes the writes of a create itself, except the Event, for which the manager does not wait either."""
    namespace = await stage.namespace()

    async def make(name: str) -> None:
        item = f"{namespace.path()}/{name}"
        await namespace.create(name)
        finalizer = {"metadata": {"name": name, "finalizers": settled["metadata"]["finalizers"]}}
        await stage.api.call("PATCH", f"{item}?fieldManager=finalizer", head("Network", name) | finalizer)
        pending = {"search": name, "startedAt": datetime.now(UTC).isoformat(timespec="microseconds")}
        await namespace.set_status(name, {"pendingCreate": pending, "scope": settled["status"]["scope"]})
        receipt = {f"{GROUP}/resource": settled["metadata"]["annotations"][f"{GROUP}/resource"]}
        await stage.api.call("PATCH", item, {"metadata": {"annotations": receipt}})
        await namespace.set_status(name, settled["status"])

    return count / await namespace.seconds_to_settle(count, make)


async def wake_ups(stage: Stage) -> None:
    """Counted from before the request that makes the network Available."""
    namespace = await stage.namespace()
    names = [f"dependent-{number}" for number in range(DEPENDENTS)]
    for name in names:
        await namespace.create_ignored(name)
        await namespace.create(f"{name}-subnet", "Subnet", networkRef=name, ipVersion=4, cidr="10.0.0.0/24")
    await asyncio.sleep(5)
    delays = []
    for name in names:
        started = time.perf_counter()
        await namespace.make_available(name)
        delays.append((await stage.cloud.subnet_posts.get() - started) * 1000)
        await asyncio.sleep(0.05)
    middle, slow = (sorted(delays)[DEPENDENTS * share // 100 - 1] for share in (50, 99))
    measured = f"{slow:.0f} ms at p99, {middle:.0f} ms at p50"
    row("From a dependency's `Available` to the dependent's POST", measured, "100 ms at p99", slow <= 100)


async def quiet(stage: Stage, manager: Manager, name: str, since: tuple[int, int]) -> None:
    """Waits for a pass over every object, and then for 20 s more."""
    async with asyncio.timeout(120):
        while await manager.passes() < FEW + MANY:
            await asyncio.sleep(1)
    await asyncio.sleep(20)
    calls, writes, peak = stage.cloud.calls - since[0], await stage.writes() - since[1], manager.resident("VmHWM")
    measured = f"{manager.resident():.0f} MiB (at most {peak:.0f}), {calls} cloud calls, {writes} API writes"
    row(name, measured, "100 MiB, 0, 0", peak <= 100 and not calls and not writes)


async def measure(stage: Stage, binary: Path) -> None:
    """The garbage collector has to have started its own watches."""
    table("Manager, with many objects")
    other_watches = await stage.watches()
    rates = {}
    async with stage.scene():
        async with stage.manager(binary) as manager:
            await idle(stage, manager, other_watches)
            for count in (FEW, MANY):
                rates[count], settled = await managed_rate(stage, count)
            row(f"Logins for {FEW + MANY:,} creates", str(stage.cloud.logins), "1", stage.cloud.logins == 1)
            await wake_ups(stage)
            await asyncio.sleep(5)
            since = stage.cloud.calls, await stage.writes()
            await quiet(stage, manager, f"At rest with {FEW + MANY:,} objects", since)
        async with stage.manager(binary) as manager:
            await quiet(stage, manager, "After a restart", since)
        for count, ours in rates.items():
            bare = await bare_rate(stage, count, settled)
            measured = f"{ours / bare:.0%} of a bare client's rate ({ours:.0f} against {bare:.0f} a second)"
            row(f"Creating {count:,} objects", measured, "80%", ours / bare >= 0.8)
        growth = rates[FEW] / rates[MANY]
        row(f"Time per object at {MANY:,}", f"{growth:.2f}x that at {FEW:,}", "Flat", growth <= 1.25)
