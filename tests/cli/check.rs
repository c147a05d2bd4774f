//! `regenerate --check` and `--dry-run`.

use crate::support::{NOTES, Sandbox};

/// A crate with a file in each state.
fn drifted() -> Sandbox {
    let sandbox = Sandbox::with_crate();
    for name in ["both", "clash", "deleted", "edited", "orphan", "spared"] {
        sandbox.write(&format!("t/{name}.tera"), if name == "both" { NOTES } else { "old\n" });
    }
    sandbox.regenerate("").exits(0);
    for name in ["both", "clash", "edited", "spared"] {
        sandbox.write(
            &format!("c/{name}"),
            format!("mine\n{}", if name == "both" { NOTES } else { "" }),
        );
    }
    sandbox.replace("t/NOTES.md.tera", "ten", "new");
    sandbox.replace("t/both.tera", "ten", "new");
    sandbox.write("t/clash.tera", "new\n");
    sandbox.write("t/missing.tera", "new\n");
    for path in ["c/deleted", "t/orphan.tera", "t/spared.tera"] {
        sandbox.delete(path);
    }
    sandbox
}

#[test]
fn a_check_tells_the_states_apart_and_shows_a_diff() {
    insta::assert_snapshot!(drifted().run_untouched("regenerate --out c --check").exits(1).stdout);
}

#[test]
fn a_check_speaks_json() {
    insta::assert_snapshot!(
        drifted().run_untouched("regenerate --out c --check --format json").exits(1).stdout
    );
}

#[test]
fn a_run_does_what_its_dry_run_showed() {
    let sandbox = drifted();
    let planned = sandbox.run_untouched("regenerate --out c --dry-run").exits(0).stdout;
    let done = sandbox.regenerate("").exits(1).stdout;
    insta::assert_snapshot!(format!("{planned}----\n{done}"));
}

#[test]
fn hand_edits_alone_pass_a_check() {
    let sandbox = Sandbox::with_crate();
    sandbox.append("c/NOTES.md", "mine\n");
    sandbox.append("c/src/kinds/domain/hooks.rs", "// mine\n");
    sandbox
        .run_untouched("regenerate --out c --check")
        .exits(0)
        .says("edited  NOTES.md")
        .says("up to date");
}
