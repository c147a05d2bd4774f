"""count_settings.py FILE MOST: print how many settings each kind of an orc.toml has. Fail if one has over MOST.

A setting is a key whose value is no table. `resource` only says which kind is meant, and does not count.
"""

import sys
import tomllib
from pathlib import Path


def leaves(value: object) -> int:
    return sum(map(leaves, value.values())) if isinstance(value, dict) else 1


def main(file: str, most: str) -> None:
    kinds = tomllib.loads(Path(file).read_text())["kinds"]
    counts = {name: leaves(table) - ("resource" in table) for name, table in kinds.items()}
    print(", ".join(f"{name} {count}" for name, count in counts.items()))
    sys.exit(max(counts.values()) > int(most))


if __name__ == "__main__":
    main(*sys.argv[1:])
