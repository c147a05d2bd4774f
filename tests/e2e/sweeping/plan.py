"""plan.py FOLDER KINDS CLIENTS: print the batches of a sweep, one a line.

A line has the batch's name, its kinds, the kinds that their tests make objects of, those kinds' plurals,
and the parts of the lab that serve them.
"""

import itertools
import math
import os
import re
import sys
from pathlib import Path

from kinds import UNSERVED, Kind, load

BATCH = 16


def needed(batch: tuple[Kind, ...], kinds: dict[str, Kind], cases: Path) -> list[Kind]:
    files = [path for kind in batch for case in kind.cases for path in (cases / case).glob("*.yaml")]
    names = {name for path in files for name in re.findall(r"^kind: (\w+)$", path.read_text(), re.MULTILINE)}
    names |= {manifest["kind"] for kind in batch for manifest in kind.manifests}
    names &= kinds.keys()
    names |= {owned for name in names for owned in kinds[name].owns}
    return [kinds[name] for name in sorted(names)]


def unserved(kind: Kind) -> str | None:
    if os.environ.get("ORC_SIMULATED"):
        return None
    if (release := os.environ.get("LAB_OPENSTACK")) and kind.part != "core":
        return f"The lab's OpenStack {release} lacks the part {kind.part}"
    return UNSERVED.get(kind.name)


def choose(kinds: dict[str, Kind], names: set[str], clients: set[str]) -> list[Kind]:
    known = {name.lower() for name in kinds} | {kind.client for kind in kinds.values()}
    if unknown := (names | clients) - known:
        sys.exit(f"sweep: no such kind or client: {', '.join(sorted(unknown))}")
    asked = [it for it in kinds.values() if not (names or clients) or it.name.lower() in names or it.client in clients]
    for kind in asked:
        if reason := unserved(kind):
            print(f"sweep: {kind.name} is left out: {reason}", file=sys.stderr)
    return sorted((kind for kind in asked if not unserved(kind)), key=lambda kind: kind.client)


def main(folder: str, names: str, clients: str) -> None:
    kinds = load(folder)
    chosen = choose(kinds, *({word for word in text.lower().split(",") if word} for text in (names, clients)))
    if not chosen:
        sys.exit(1)
    size = math.ceil(len(chosen) / math.ceil(len(chosen) / BATCH))
    for number, batch in enumerate(itertools.batched(chosen, size), 1):
        used = needed(batch, kinds, Path(folder).parent / "tests/kuttl")
        columns = ([it.name for it in batch], [it.name for it in used], [it.plural for it in used])
        print(number, *map(",".join, columns), ",".join(sorted({it.part for it in used if not unserved(it)})))


if __name__ == "__main__":
    main(*sys.argv[1:])
