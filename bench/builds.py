"""`cargo build` of generated crates, beside a bare controller. Each figure is the better of two rounds."""

import os
import shutil
import tempfile
from pathlib import Path

from measure import ROOT, row, run, scaffold, table

HOOK = """for CustomHooks {
    fn availability(_: &super::wire::Remote, _: orc_runtime::Availability) -> orc_runtime::Availability {
        orc_runtime::Availability::Ready
    }
}"""
EDIT_HOOKS = "src/kinds/load_balancer/hooks.rs", "for CustomHooks {}", HOOK
EDIT_BARE = "src/main.rs", ".post(", ".put("


def build(crate: Path, edited: str, old: str, new: str) -> tuple[float, float]:
    """The seconds of a cold build, and of the next one after an edit to a file."""

    def once() -> float:
        return run("cargo", "build", "--quiet", cwd=crate, CARGO_TARGET_DIR=str(crate / "target")).seconds

    run("cargo", "fetch", "--quiet", cwd=crate)
    os.sync()
    cold = once()
    source = (crate / edited).read_text()
    assert old in source, f"{edited} lacks {old}"
    (crate / edited).write_text(source.replace(old, new))
    again = once()
    (crate / edited).write_text(source)
    shutil.rmtree(crate / "target")
    return cold, again


def main(work: Path) -> None:
    for folder in ("runtime", "generated-example", "bench/bare"):
        shutil.copytree(ROOT / folder, work / Path(folder).name, ignore=shutil.ignore_patterns("target"))
    shutil.copy(work / "generated-example/Cargo.lock", work / "bare")
    scaffold(work / "every-kind", "--preset=all")

    crates = {"bare": EDIT_BARE, "generated-example": EDIT_HOOKS, "every-kind": EDIT_HOOKS}
    rounds = [{folder: build(work / folder, *edit) for folder, edit in crates.items()} for _ in range(2)]

    def best(folder: str) -> tuple[float, float]:
        return min(it[folder][0] for it in rounds), min(it[folder][1] for it in rounds)

    table("`cargo build`")
    bare_cold, bare_again = best("bare")
    row("The bare controller: cold, and after an edit", f"{bare_cold:.0f} s, {bare_again:.1f} s")
    for name, folder, most in (("The example", "generated-example", 1.3), ("`--preset all`", "every-kind", 3)):
        cold, again = best(folder)
        row(f"{name}, cold", f"{cold / bare_cold:.2f}x ({cold:.0f} s)", f"{most}x", cold / bare_cold <= most)
        row(f"{name}, after an edit to one kind's hooks", f"{again / bare_again:.1f}x ({again:.1f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
