"""What the parts of the benchmark share."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
GENERATOR = os.environ["ORC_SCAFFOLD"]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
YARDSTICK = "935f9b9"
"""The commit of release 0.1."""
OLD_ROOT = TARGET / "release-0.1"
"""Where that is installed."""
MAIN = ["--kind=LoadBalancer", "--client=load-balancer", "--optional-dependency=Subnet,Network,Port,Flavor,Project"]
"""The arguments of the LoadBalancer command."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    processor_seconds: float = 0
    """In user and kernel mode, with those of the processes that it waited for."""


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> Cost:
    """Runs a command, which has to succeed. The memory is its peak, and never less than this process has."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def check_out(commit: str, folder: Path) -> Path:
    """Fills a new folder with the files of a commit."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    folder.mkdir(parents=True)
    subprocess.run(["tar", "--extract"], cwd=folder, check=True, input=archive)
    return folder


def build_in_clone(commit: str, *arguments: str) -> Cost:
    """Runs cargo in a fresh copy of a commit, with the dependencies already downloaded."""
    with tempfile.TemporaryDirectory() as work:
        source = check_out(commit, Path(work, "source"))
        run("cargo", "fetch", "--quiet", "--locked", cwd=source)
        return run("cargo", "--quiet", *arguments, cwd=source, CARGO_TARGET_DIR=str(source / "target"))


def install(commit: str, root: Path) -> Cost:
    return build_in_clone(commit, "install", "--locked", "--force", "--path=.", f"--root={root}")


def old_generator() -> Path:
    """Release 0.1's generator: `ORC_SCAFFOLD_0_1`, or else a release build that is kept for later runs."""
    if given := os.environ.get("ORC_SCAFFOLD_0_1"):
        return Path(given)
    generator = OLD_ROOT / "bin/orc-scaffold"
    if not generator.exists():
        install(YARDSTICK, OLD_ROOT)
    return generator


def scaffold(out: Path, *arguments: str | Path, generator: str | Path = GENERATOR) -> Cost:
    return run(generator, "scaffold", "--non-interactive", "--format", "json", "--out", out, *arguments)


def table(title: str) -> None:
    print(f"\n| {title} | Measured | Target | |\n|---|---|---|---|", flush=True)


def row(work: str, measured: str, target: str = "", met: bool = True) -> None:
    print(f"| {work} | {measured} | {target} | {'' if met else 'missed'} |", flush=True)
