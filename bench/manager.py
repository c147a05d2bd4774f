"""The release builds of `--preset orc`, today's and 0.1's, on the lab's real API server and a stand-in cloud."""

import asyncio
import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import creates
import scale
from measure import GENERATOR, ROOT, TARGET, old_generator, run, scaffold
from stage import GROUP, Stage

LAB = ROOT / "tests/e2e/lab/lab"


def generate(crate: Path, generator: str | Path) -> Path:
    scaffold(crate, "--preset=orc", f"--group={GROUP}", generator=generator)
    return crate


def build(crate: Path) -> Path:
    run("cargo", "build", "--quiet", "--release", "--bin=manager", cwd=crate, CARGO_TARGET_DIR=str(TARGET))
    return Path(shutil.copy(TARGET / "release/manager", crate))


def old_manager(work: Path) -> Path:
    """Release 0.1's manager, which is kept for later runs."""
    kept = TARGET / "release-0.1/bin/manager"
    if not kept.exists():
        built = build(generate(work / "old-controller", old_generator()))
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, kept)
    # Copied like today's, since how a file came into the page cache bears on how much of it is resident.
    return Path(shutil.copy(kept, work))


@contextlib.contextmanager
def api_server(crds: Path) -> Iterator[None]:
    """The lab's, with these CRDs. One that is up already is left as it was found."""
    with contextlib.ExitStack() as undo:
        if subprocess.run([LAB, "status"], capture_output=True).returncode:
            run(LAB, "up", "kube")
            undo.callback(run, LAB, "down")
        run("kubectl", "apply", "--server-side", "-k", crds)
        undo.callback(run, "kubectl", "delete", "-k", crds)
        run("kubectl", "wait", "--for=condition=Established", "crd", "--all")
        yield


async def measure(new: Path, old: Path) -> None:
    stage = Stage()
    await stage.cloud.start()
    await creates.measure(stage, new, old)
    await scale.measure(stage, new)


def main(work: Path) -> None:
    crate = generate(work / "new-controller", GENERATOR)
    given = os.environ.get("ORC_MANAGER")
    new = Path(shutil.copy(given, crate)) if given else build(crate)
    old = old_manager(work)
    with api_server(crate / "config/crd"):
        asyncio.run(measure(new, old))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
