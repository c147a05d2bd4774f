"""client.py FILE: run each line of FILE with the `openstack` client, in one process, and stop at a failure.

`NAME = COMMAND` keeps the ID that the command prints, for `$NAME` in later lines. `until TEXT COMMAND` repeats a
command until it prints that text. `$FILE` is the file itself.
"""

import contextlib
import io
import logging
import shlex
import sys
import time
from pathlib import Path
from string import Template

from openstackclient.shell import OpenStackShell

PATIENCE = 180


def run(words: list[str]) -> str:
    logging.getLogger().handlers.clear()  # Each run adds one.
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = OpenStackShell().run(words)
    if status:
        sys.exit(f"failed: openstack {shlex.join(words)}")
    return output.getvalue().strip()


def main(file: str) -> None:
    ids = {"FILE": file}
    for line in Path(file).read_text().splitlines():
        match shlex.split(Template(line).substitute(ids), comments=True):
            case []:
                pass
            case [name, "=", *words]:
                ids[name] = run([*words, "-f", "value", "-c", "id"])
            case ["until", text, *words]:
                deadline = time.monotonic() + PATIENCE
                while run([*words, "-f", "value"]) != text:
                    if time.monotonic() > deadline:
                        sys.exit(f"never {text}: openstack {shlex.join(words)}")
                    time.sleep(0.5)
            case words:
                run(words)


if __name__ == "__main__":
    main(*sys.argv[1:])
