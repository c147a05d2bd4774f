"""What creates cost today's manager, beside that of release 0.1."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import row, table
from stage import Stage, for_each
from wire import Json

NETWORKS, ROUNDS = 1_000, 3
PROJECT_SIZES, CREATES_IN_A_PROJECT = (100, 10_000), 10
NAMELESS, WINDOW = 20, 10
OPEN_CREATES, PASSES_EACH = (100, 800), 6
FLAT = 1.25


@dataclass(frozen=True)
class Burst:
    processor_seconds: float
    idle: float
    peak: float


async def burst(stage: Stage, binary: Path) -> Burst:
    async with stage.scene(), stage.manager(binary) as manager:
        namespace = await stage.namespace()
        await asyncio.sleep(3)
        idle, before = manager.resident(), manager.processor_seconds()
        await namespace.seconds_to_settle(NETWORKS, namespace.create)
        sent = None
        while sent != (sent := await namespace.events()):  # A manager sends them behind its other work.
            await asyncio.sleep(1)
        return Burst(manager.processor_seconds() - before, idle, manager.resident("VmHWM"))


async def calls_and_writes(stage: Stage, binary: Path) -> tuple[int, int]:
    """Of a create after the first, which also logs in and guards the Secret."""
    async with stage.scene(), stage.manager(binary):
        namespace = await stage.namespace()
        await namespace.seconds_to_settle(1, namespace.create)
        await asyncio.sleep(1)
        calls, writes = stage.cloud.calls, await stage.writes()
        await namespace.create("second")
        await namespace.until(2)
        await asyncio.sleep(1)
        return stage.cloud.calls - calls, await stage.writes() - writes - 1


async def listed_for_a_create(stage: Stage, binary: Path, kind: str, others: int, *, port: bool = True) -> float:
    """How many resources the cloud has to list for each create, in a project that has `others`."""
    async with stage.scene(), stage.manager(binary):
        namespace = await stage.namespace()
        ids = {}
        ports = [(f"port-{number}", "Port") for number in range(CREATES_IN_A_PROJECT)]
        for name, of_kind in [("public", "Network"), ("small", "Flavor"), ("linux", "Image"), *ports]:
            await namespace.create_ignored(name, of_kind)
            ids[name] = await namespace.make_available(name, of_kind)
        for number in range(others):
            stage.cloud.add("floatingips", {"floating_network_id": ids["public"]})
            stage.cloud.add("servers", {"name": f"new-0{number}"})
        before = stage.cloud.listed
        for number, (name, _) in enumerate(ports):
            resource: Json = {"flavorRef": "small", "imageRef": "linux", "ports": [{"portRef": name}]}
            if kind == "FloatingIP":
                resource = {"floatingNetworkRef": "public", "portRef": name if port else None}
            await namespace.create(f"new-{number}", kind, **resource)
        await namespace.until(CREATES_IN_A_PROJECT, b'"id":', kind)
        return (stage.cloud.listed - before) / CREATES_IN_A_PROJECT


async def held_by_a_502(stage: Stage, binary: Path) -> tuple[float, int]:
    """The seconds until all but one of the floating IPs have settled, and the duplicates once all have."""
    async with stage.scene(), stage.manager(binary, f"--late-create-window={WINDOW}s"):
        namespace = await stage.namespace()
        await namespace.create_ignored("public")
        await namespace.make_available("public")
        stage.cloud.creates_to_lose = 1
        started = time.perf_counter()
        await for_each(NAMELESS, lambda it: namespace.create(f"ip-{it}", "FloatingIP", floatingNetworkRef="public"))
        await namespace.until(NAMELESS - 1, kind="FloatingIP")
        seconds = time.perf_counter() - started
        await namespace.until(NAMELESS, kind="FloatingIP")
        return seconds, len(stage.cloud.resources["floatingips"]) - NAMELESS


async def milliseconds_a_pass(stage: Stage, binary: Path, creates: int) -> float:
    """Processor time, over the passes that lose so many creates and the next ones, which look for them."""
    async with stage.scene(), stage.manager(binary) as manager:
        namespace = await stage.namespace()
        stage.cloud.creates_to_lose = creates
        before = manager.processor_seconds()
        await for_each(creates, lambda number: namespace.create(f"open-{number}"))
        while (passes := await manager.passes()) < creates * PASSES_EACH:
            await asyncio.sleep(0.25)
        return (manager.processor_seconds() - before) / passes * 1000


async def bursts(stage: Stage, new: Path, old: Path) -> None:
    rounds = [(await burst(stage, new), await burst(stage, old)) for _ in range(ROUNDS)]
    for work, measure, unit, target in (
        (f"Processor time for {NETWORKS:,} creates", "processor_seconds", "s", 0.6),
        ("Peak memory", "peak", "MiB", 0.9),
        ("Memory when idle, 26 kinds", "idle", "MiB", 1),
    ):
        ours, theirs = (median(getattr(it, measure) for it in side) for side in zip(*rounds, strict=True))
        digits = 2 if unit == "s" else 1
        measured = f"{ours / theirs:.2f}x ({ours:.{digits}f} against {theirs:.{digits}f} {unit})"
        row(work, measured, f"{target}x", ours / theirs <= target)


async def one_create(stage: Stage, new: Path, old: Path) -> None:
    (calls, writes), (old_calls, old_writes) = [await calls_and_writes(stage, binary) for binary in (new, old)]
    measured = f"{calls} cloud calls and {writes} API writes, against {old_calls} and {old_writes}"
    row("One create", measured, "No more", calls <= old_calls and writes <= old_writes)


async def large_projects(stage: Stage, new: Path, old: Path) -> None:
    small, large = PROJECT_SIZES
    for work, kind, port in (
        ("a Server", "Server", True),
        ("a FloatingIP with a port", "FloatingIP", True),
        ("a FloatingIP with only a network", "FloatingIP", False),
    ):
        few, many = [await listed_for_a_create(stage, new, kind, size, port=port) for size in PROJECT_SIZES]
        theirs = await listed_for_a_create(stage, old, kind, large, port=port)
        measured = f"{few:,.0f} and {many:,.0f}, against {theirs:,.0f} of the latter"
        row(f"Resources listed to create {work}, among {small:,} and {large:,}", measured, "Flat", many <= few * FLAT)


async def lost_creates(stage: Stage, new: Path, old: Path) -> None:
    (ours, duplicates), (theirs, _) = await held_by_a_502(stage, new), await held_by_a_502(stage, old)
    measured = f"{ours:.1f} against {theirs:.1f} s, with {duplicates} duplicates"
    work = f"{NAMELESS - 1} FloatingIPs after another's 502, with a window of {WINDOW} s"
    row(work, measured, "Not held, 0", ours < WINDOW / 2 and not duplicates)

    few, many, old_few, old_many = [
        await milliseconds_a_pass(stage, binary, creates) for binary in (new, old) for creates in OPEN_CREATES
    ]
    measured = f"{many / few:.2f}x ({many:.2f} and {few:.2f} ms), against {old_many / old_few:.2f}x"
    row("A pass with {1} creates open, beside one with {0}".format(*OPEN_CREATES), measured, "Flat", many <= few * FLAT)


async def measure(stage: Stage, new: Path, old: Path) -> None:
    table("Manager, against release 0.1")
    for rows in (bursts, one_create, large_projects, lost_creates):
        await rows(stage, new, old)
