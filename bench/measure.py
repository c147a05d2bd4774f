"""What the parts of the benchmark share."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
GENERATOR = os.environ["ORC_SCAFFOLD"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> Cost:
    """Runs a command, which has to succeed. The memory is its peak, and never less than this process has."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def scaffold(out: Path, *arguments: str | Path) -> Cost:
    return run(GENERATOR, "scaffold", "--non-interactive", "--format", "json", "--out", out, *arguments)


def table(title: str) -> None:
    print(f"\n| {title} | Measured | Target | |\n|---|---|---|---|", flush=True)


def row(work: str, measured: str, target: str = "", met: bool = True) -> None:
    print(f"| {work} | {measured} | {target} | {'' if met else 'missed'} |", flush=True)
