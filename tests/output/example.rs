//! `generated-example` is what the generator makes of its `orc.toml` today.

use std::path::Path;
use std::process::Command;

use orc_scaffold::config::Config;
use orc_scaffold::render::engine::Templates;

const REFRESH: &str = "cargo run regenerate --out generated-example";

#[test]
fn the_example_is_fresh() {
    let output = Command::new(env!("CARGO_BIN_EXE_orc-scaffold"))
        .args(["regenerate", "--check", "--out", "generated-example"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{said}\ngenerated-example is stale. Refresh it with:\n\n    {REFRESH}\n"
    );
}

/// `--check` accepts hand edits, and never looks at the files that are written once. One of those is
/// `Cargo.lock`: new crates get the versions that the example is built and tested with.
#[test]
fn the_example_has_no_hand_edits() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("generated-example");
    let read = |path: &str| {
        std::fs::read_to_string(root.join(path)).map(|text| text.replace("\r\n", "\n"))
    };
    let config: Config = toml::from_str(&read("orc.toml").unwrap()).unwrap();
    let files = orc_scaffold::generate(
        orc_scaffold::catalog::Catalog::builtin(),
        &config,
        &Templates::builtin(),
    )
    .unwrap()
    .files;
    assert!(files.len() > 500, "only {} files", files.len());
    let differing: Vec<_> = files
        .iter()
        .filter(|(path, file)| !read(path).is_ok_and(|text| text == file.text))
        .map(|(path, _)| path)
        .collect();
    assert!(
        differing.is_empty(),
        "generated-example differs in {differing:#?}\nDelete those files, then run:\n\n    {REFRESH} --restore .\n\n\
         If cargo has changed the lock file, bring that change into templates/Cargo.lock.once.tera first.\n"
    );
}
