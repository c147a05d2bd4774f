"""What cargo takes to build the generator and generated crates, beside release 0.1 and a bare controller."""

import os
import shutil
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import MAIN, OLD_ROOT, ROOT, YARDSTICK, build_in_clone, install, old_generator, row, run, scaffold, table

HOOK = """for CustomHooks {
    fn availability(_: &super::wire::Remote, _: orc_runtime::Availability) -> orc_runtime::Availability {
        orc_runtime::Availability::Ready
    }
}"""
EDIT_HOOKS = "src/kinds/load_balancer/hooks.rs", "for CustomHooks {}", HOOK
EDIT_BARE = "src/main.rs", ".post(", ".put("


@dataclass(frozen=True)
class Seconds:
    cold: float
    after_edit: float
    """The median of three builds: after the edit, after undoing it, and after making it again."""


def build(crate: Path, edited: str, old: str, new: str) -> Seconds:
    source = (crate / edited).read_text()
    assert old in source, f"{edited} lacks {old}"

    def with_text(text: str) -> float:
        (crate / edited).write_text(text)
        return run("cargo", "build", "--quiet", cwd=crate, CARGO_TARGET_DIR=str(crate / "target")).seconds

    run("cargo", "fetch", "--quiet", cwd=crate)
    os.sync()
    cold, *later = map(with_text, [source, source.replace(old, new)] * 2)
    shutil.rmtree(crate / "target")
    return Seconds(cold, statistics.median(later))


def beside_release(name: str, now: float, then: float, most: float) -> None:
    row(name, f"{now / then:.2f}x 0.1's ({now:.1f} s against {then:.1f} s)", f"{most:.2f}x", now / then <= most)


def of_generator(work: Path) -> None:
    table("Processor time in a fresh clone")
    first = "run", "scaffold", "--non-interactive", *MAIN, "--with-dependencies", "--out=my-controller"
    now, then = (build_in_clone(commit, *first) for commit in ("HEAD", YARDSTICK))
    beside_release("The README's first command", now.processor_seconds, then.processor_seconds, 2 / 3)
    now, then = install("HEAD", work / "installed"), install(YARDSTICK, OLD_ROOT)
    beside_release("`cargo install`", now.processor_seconds, then.processor_seconds, 1 / 2)


def of_crates(work: Path) -> None:
    for folder in ("runtime", "generated-example", "bench/bare"):
        shutil.copytree(ROOT / folder, work / Path(folder).name, ignore=shutil.ignore_patterns("target"))
    shutil.copy(work / "generated-example/Cargo.lock", work / "bare")
    scaffold(work / "every-kind", "--preset=all")
    scaffold(work / "old", "--preset=all", generator=old_generator())

    table("`cargo build`")
    bare = build(work / "bare", *EDIT_BARE)
    row("The bare controller: cold, and after an edit", f"{bare.cold:.0f} s, {bare.after_edit:.1f} s")

    def beside_bare(name: str, folder: str, most: float) -> Seconds:
        own = build(work / folder, *EDIT_HOOKS)
        ratio = own.cold / bare.cold
        row(f"{name}, cold", f"{ratio:.2f}x ({own.cold:.0f} s)", f"{most}x", ratio <= most)
        return own

    edit = "after an edit to one kind's hooks"
    again = beside_bare("The example", "generated-example", 1.3).after_edit
    row(f"The example, {edit}", f"{again / bare.after_edit:.1f}x ({again:.1f} s)")
    again = beside_bare("`--preset all`", "every-kind", 3).after_edit
    beside_release(f"`--preset all`, {edit}", again, build(work / "old", *EDIT_HOOKS).after_edit, 1 / 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        of_generator(Path(folder))
        of_crates(Path(folder))
