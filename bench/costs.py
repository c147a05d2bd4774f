"""Small inputs that could cost much, each beside one that is ten times as large.

The time is the processor's in user mode, so other work on the machine hardly changes it.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import GENERATOR, Cost, row, table

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}


def refer(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def toys(fields: Schema, others: Schema | None = None, filters: bool = False) -> str:
    """A document whose toys have an ID, a name and `fields`."""
    toy = {"properties": {"id": {**TEXT, "readOnly": True}, "name": TEXT, **fields}}
    read = {"responses": {"200": {"schema": refer("Toy")}}}
    write = {"parameters": [{"in": "body", "name": "body", "schema": refer("Toy")}], **read}
    query = [{"in": "query", "name": name, **TEXT} for name in fields if filters]
    listing = {"parameters": query, "responses": {"200": {"schema": {"items": refer("Toy")}}}}
    paths = {"/toys": {"get": listing, "post": write}, "/toys/{id}": {"get": read, "patch": write, "delete": {}}}
    return json.dumps({"swagger": "2.0", "paths": paths, "definitions": {"Toy": toy, **(others or {})}})


def nested_lists(size: int) -> str:
    lists = {f"L{n}": {"minItems": 3, "items": {"properties": {"x": refer(f"L{n + 1}")}}} for n in range(size)}
    return toys({"grid": refer("L0")}, {**lists, f"L{size}": TEXT})


def ring(size: int, link: Callable[[Schema], Schema] = lambda it: it) -> str:
    def others(own: int) -> Schema:
        return {f"m{n}": link(refer(f"M{n}")) for n in range(size) if n != own}

    return toys({"m": refer("M0")}, {f"M{n}": {"properties": {"name": TEXT, **others(n)}} for n in range(size)})


def ring_of_unions(size: int) -> str:
    return ring(size, lambda other: {"anyOf": [TEXT, other]})


def long_enum(size: int) -> str:
    return toys({"sign": {**TEXT, "enum": [chr(0x20000 + n) for n in range(size)]}})


def many_filters(size: int) -> str:
    return toys({f"field_{n}": TEXT for n in range(size)}, filters=True)


def loops(size: int) -> str:
    return f"{{% for a in range(end={size}) %}}{{% for b in range(end={size}) %}}{{% endfor %}}{{% endfor %}}"


def scaffold(document: str, template: str = "") -> tuple[Cost, bool]:
    """The least cost of three runs, and whether the input is refused."""
    costs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "api.json").write_text(document)
            Path(folder, "t").mkdir()
            Path(folder, "t/more.txt.tera").write_text(template)
            arguments = "scaffold --kind=Toy --openapi=api.json --group=a.example.com --templates=t --out=c"
            quiet = subprocess.DEVNULL
            process = subprocess.Popen([GENERATOR, *arguments.split()], cwd=folder, stdout=quiet, stderr=quiet)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 2):
                raise subprocess.CalledProcessError(process.returncode, arguments)
            costs.append(Cost(usage.ru_utime, usage.ru_maxrss / 1024))
    return min(costs, key=lambda it: it.seconds), process.returncode == 2


def compare(name: str, *runs: tuple[Cost, bool]) -> None:
    shown = [f"{it.seconds:.2f} s, {it.mebibytes:.0f} MiB{', refused' * refused}" for it, refused in runs]
    (small, _), (large, _) = runs
    ratio = max(large.seconds / max(small.seconds, 0.01), large.mebibytes / small.mebibytes)
    row(name, "; ".join(shown), "10x", ratio <= 10)


def main() -> None:
    table("Small and large input")
    # A ring's document grows with the square of its size.
    cases: list[tuple[str, Callable[[int], str], int, int]] = [
        ("lists inside one another", nested_lists, 12, 120),
        ("schemas that each hold all the others", ring, 7, 22),
        ("schemas that each hold the others or their IDs", ring_of_unions, 14, 44),
        ("values of an enum", long_enum, 4_000, 40_000),
        ("fields with a filter each", many_filters, 180, 1_800),
        ("fields with a filter each", many_filters, 800, 8_000),
    ]
    for name, make, small, large in cases:
        compare(f"{small:,} and {large:,} {name}", scaffold(make(small)), scaffold(make(large)))
    compare("Two nested loops of 10,000 and of 100,000", *(scaffold(toys({}), loops(n)) for n in (10_000, 100_000)))


if __name__ == "__main__":
    main()
