"""The release build of the generator, as a whole process. Each figure is the median of several runs."""

import functools
import itertools
import json
import shutil
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import GENERATOR, MAIN, Cost, old_generator, row, run, scaffold, table

Job = tuple[Path, Callable[[], Cost]]
"""A folder, and the work that makes it. The last run leaves it behind."""


def medians(runs: int, *jobs: Job) -> list[Cost]:
    """The jobs take turns, so that a slow moment of the machine falls on all of them."""

    def afresh(out: Path, work: Callable[[], Cost]) -> Cost:
        shutil.rmtree(out, ignore_errors=True)
        return work()

    rounds = [[afresh(*job) for job in jobs] for _ in range(runs)]
    return [
        Cost(statistics.median(it.seconds for it in costs), statistics.median(it.mebibytes for it in costs))
        for costs in zip(*rounds, strict=True)
    ]


def write_document(path: Path, is_whole: Callable[[int, int], bool]) -> None:
    """Adds resources of 20 fields until `is_whole` accepts their number and the size."""
    fields = {
        f"field_{n}": {"type": ["string", "integer"][n % 2], "description": "Some words. " * 8} for n in range(18)
    }
    schema = {"properties": {"id": {"type": "string"}, "name": {"type": "string"}, **fields}}

    def body(schema: object) -> object:
        return {"content": {"application/json": {"schema": schema}}}

    with path.open("w") as file:
        file.write('{"openapi": "3.1.0", "paths": {"/": {}')
        for number in itertools.count():
            if is_whole(number, file.tell()):
                break
            item = {"$ref": f"#/paths/~1thing{number}s/post/requestBody/content/application~1json/schema"}
            listing = {"responses": {"200": body({"type": "array", "items": item})}}
            paths: dict[str, dict[str, object]] = {
                f"/thing{number}s": {"get": listing, "post": {"requestBody": body(schema)}},
                f"/thing{number}s/{{id}}": {"get": {"responses": {"200": body({"allOf": [item]})}}, "delete": {}},
            }
            paths[f"/thing{number}s/{{id}}"]["patch"] = {"requestBody": body(item)}
            file.write("," + json.dumps(paths)[1:-1])
        file.write("}}")


def against(cost: Cost, copy: Cost) -> str:
    return f"{cost.seconds / copy.seconds:.2f}x `cp -r` ({cost.seconds:.3f} s against {copy.seconds:.3f} s)"


def beside_copy(name: str, cost: Cost, copy: Cost, most: float) -> None:
    row(name, against(cost, copy), f"{most}x", cost.seconds / copy.seconds <= most)


def main(work: Path) -> None:
    out, copied, document = work / "out", work / "copy", work / "api.json"

    copy: Job = copied, lambda: run("cp", "-r", out, copied)
    check: Job = copied, lambda: run(GENERATOR, "regenerate", "--check", "--out", out)

    def from_document(runs: int, *arguments: str) -> Cost:
        job: Job = out, lambda: scaffold(out, "--openapi", document, "--group=a.example.com", *arguments)
        return medians(runs, job)[0]

    old, old_out = old_generator(), work / "old"
    old_copy: Job = copied, lambda: run("cp", "-r", old_out, copied)

    table("Generator")
    for name, more in (("The LoadBalancer command", ["--with-dependencies"]), ("The same, for use beside ORC", [])):
        now: Job = out, functools.partial(scaffold, out, *MAIN, *more)
        then: Job = old_out, functools.partial(scaffold, old_out, *MAIN, *more, generator=old)
        cost, copying, old_cost, old_copying = medians(51, now, copy, then, old_copy)
        beside_copy(name, cost, copying, 1.5)
        row("With release 0.1", against(old_cost, old_copying))
        row("Its peak memory", f"{cost.mebibytes:.1f} MiB", "25 MiB", cost.mebibytes < 25)

    cost, copying, checking = medians(5, (out, lambda: scaffold(out, "--preset=all")), copy, check)
    beside_copy("`--preset all`", cost, copying, 3)
    beside_copy("`regenerate --check` on it", checking, copying, 3)

    def per_kind(count: int) -> float:
        write_document(document, lambda resources, _: resources == count)
        return from_document(3, "--preset=all").seconds * 1000 / count

    times = [per_kind(count) for count in (10, 100, 1000)]
    shown = ", ".join(f"{it:.1f}" for it in times)
    row("Time per kind at 10, 100 and 1,000 kinds", f"{shown} ms", "Flat", times[2] <= 1.25 * times[1])

    def one_kind(megabytes: int) -> Cost:
        write_document(document, lambda _, size: size >= megabytes * 1_000_000)
        return from_document(5, "--kind=Thing0")

    small, large = one_kind(1), one_kind(10)
    time, memory = large.seconds / small.seconds, large.mebibytes / small.mebibytes
    measured = (
        f"{time:.1f}x the time ({large.seconds:.2f} s against {small.seconds:.2f} s), "
        f"{memory:.1f}x the memory ({large.mebibytes:.0f} MiB against {small.mebibytes:.0f} MiB)"
    )
    row("A 10 MB document beside a 1 MB one", measured, "10x", max(time, memory) <= 10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
