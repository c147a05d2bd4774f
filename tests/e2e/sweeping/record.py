"""record.py FOLDER RESULTS [REPOSITORY]: print each kind's result, and record it in the repository."""

import json
import re
import sys
from pathlib import Path

from kinds import UNSERVED, Json, Kind, load

PAGE = """# Kinds

`--preset all` has {total} kinds. {verified} are **verified**: all their generated kuttl cases and the convergence,
neighbour, values and takeover checks passed against the real servers of [the lab](../tests/e2e/lab/README.md).
The others are only **compiled**: their Rust tests pass and an API server accepts their CRDs.
`orc-scaffold explain KIND` shows a kind's fields.

`tests/e2e/sweep --record` writes this page; [testing.md](testing.md#the-sweep) describes it.

| Service | Kind | Tested | Checks passed | Why not verified |
|---|---|---|---|---|
"""


def outcome(kind: Kind, results: dict[str, bool]) -> Json | None:
    checks = kind.checks
    if not any(check in results for check in checks):
        return None
    failed = [check.split("-", 1)[1] for check in checks if results.get(check) is False]
    passed = sum(results.get(check, False) for check in checks)
    return {"verified": passed == len(checks), "passed": passed, "checks": len(checks), "failed": failed}


def row(kind: Kind, result: Json | None) -> str:
    if result is None:
        cells = ["compiled", "", UNSERVED.get(kind.name, "It has not been swept")]
    else:
        why = f"Failed: {', '.join(result['failed'])}" if result["failed"] else ""
        cells = ["verified" if result["verified"] else "compiled", f"{result['passed']} of {result['checks']}", why]
    return f"| {kind.collection['project']} | {kind.name} | {' | '.join(cells)} |\n"


def record(repository: Path, kinds: dict[str, Kind], outcomes: dict[str, Json]) -> None:
    path = repository / "catalog/sweep.json"
    known = json.loads(path.read_text())["kinds"] | outcomes
    known = {name: known[name] for name in sorted(known) if name in kinds.keys() - UNSERVED.keys()}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(result)}" for name, result in known.items())
    path.write_text(f'{{"version": 1, "kinds": {{\n{lines}\n}}}}\n')
    head = PAGE.format(total=len(kinds), verified=sum(result["verified"] for result in known.values()))
    ordered = sorted(kinds.values(), key=lambda kind: (kind.collection["project"], kind.name))
    (repository / "docs/kinds.md").write_text(head + "".join(row(kind, known.get(kind.name)) for kind in ordered))


def main(folder: str, results_file: str, repository: str = "") -> None:
    kinds = load(folder)
    lines = re.findall(r"^(ok|FAILED) +([a-z0-9-]+)(?::|$)", Path(results_file).read_text(), re.MULTILINE)
    results = {name: verdict == "ok" for verdict, name in lines}
    outcomes = {name: result for name, kind in kinds.items() if (result := outcome(kind, results))}
    for name, result in outcomes.items():
        verdict = "FAILED" if result["failed"] else "ok"
        print(f"{verdict:8}{name:36}{result['passed']} of {result['checks']}  {' '.join(result['failed'])}".rstrip())
    print(f"sweep: {sum(result['verified'] for result in outcomes.values())} of {len(outcomes)} kinds verified")
    if repository:
        record(Path(repository), kinds, outcomes)


if __name__ == "__main__":
    main(*sys.argv[1:])
