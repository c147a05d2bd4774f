//! Compiles many crates and runs their tests in one build, with each as a module of one crate.
//!
//! Nothing calls their controllers, so those are type-checked but cost no code generation.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::Failures;
use crate::seed::{Crate, write};

pub fn check(crates: &[Crate], parent: &Path, failures: &mut Failures) {
    let mut by_manifest = BTreeMap::<_, Vec<_>>::new();
    for one in crates {
        // Tests turn this feature on anyway.
        let manifest = renamed(one, "Cargo.toml").replace(", \"download\"", "");
        by_manifest.entry(manifest).or_default().push(one);
    }
    for (manifest, mut crates) in by_manifest {
        let dir = parent.join("seeds");
        write(&dir.join("Cargo.toml"), &manifest);
        write(&dir.join("Cargo.lock"), &renamed(crates[0], "Cargo.lock"));
        write(&dir.join("types/Cargo.toml"), &renamed(crates[0], "types/Cargo.toml"));
        write(&dir.join("types/lib.rs"), "");
        write(&dir.join("src/main.rs"), "fn main() {}\n");
        // A seed that does not compile is left out, so that the others' tests run.
        while !crates.is_empty() {
            let modules: String = crates.iter().copied().map(module).collect();
            let head = "#![cfg(test)]\n#![allow(dead_code)]\n#![recursion_limit = \"512\"]\n";
            write(&dir.join("src/lib.rs"), &format!("{head}{modules}"));
            let mut cargo = Command::new("cargo");
            cargo.args(["test", "--lib", "--message-format", "short"]).current_dir(&dir);
            // Build scripts of dependencies watch these, which cargo has set for this test.
            let is_ours = |name: &String| {
                ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].iter().any(|it| name.starts_with(it))
            };
            for name in std::env::vars().map(|(name, _)| name).filter(is_ours) {
                cargo.env_remove(name);
            }
            let output =
                cargo.env("CARGO_INCREMENTAL", "0").env("RUST_BACKTRACE", "0").output().unwrap();
            let [tested, built] =
                [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
            let (count, has_run) = (crates.len(), tested.contains("\ntest result: "));
            crates.retain(|one| {
                let folder = format!("/seed-{}/", one.seed);
                let said = built.lines().filter_map(|line| line.split_once(&folder));
                let said: Vec<_> = said.map(|(_, said)| said).take(4).collect();
                if !said.is_empty() {
                    failures.add(one.seed, said.join("\n"));
                }
                said.is_empty()
            });
            if has_run {
                crates.iter().for_each(|one| judge(one.seed, &tested, failures));
                break;
            }
            assert!(crates.len() < count, "no seed is to blame:\n{built}{tested}");
        }
    }
}

fn judge(seed: u64, tested: &str, failures: &mut Failures) {
    let module = format!("seed_{seed}::");
    if !tested.contains(&format!("test {module}")) {
        failures.add(seed, "none of its tests ran");
    }
    let reports = tested.split("\n---- ").filter(|report| report.starts_with(&module));
    for report in reports.take(2) {
        failures.add(seed, report.split("\nfailures:").next().unwrap());
    }
}

fn renamed(one: &Crate, path: &str) -> String {
    one.files[path].text.replace(&format!("\"seed-{}\"", one.seed), "\"seeds\"")
}

/// Copies the crate's tests, with the paths that they need inside a module, and declares that.
fn module(one: &Crate) -> String {
    let (name, dir) = (format!("seed_{}", one.seed), &one.dir);
    for (path, file) in &one.files {
        if let Some(rest) = path.strip_prefix("tests/kinds/") {
            let text = file.text.replace(&format!("use {name}::"), &format!("use crate::{name}::"));
            let text = text.replace("#![recursion_limit", "// #![recursion_limit");
            write(
                &dir.join("tests/as-module").join(if rest == "main.rs" { "mod.rs" } else { rest }),
                &text,
            );
        }
    }
    let [kinds, tests] = ["src/kinds/mod.rs", "tests/as-module/mod.rs"].map(|path| dir.join(path));
    format!(
        "mod {name} {{\n    #[path = {kinds:?}]\n    mod kinds;\n    #[path = {tests:?}]\n    mod tests;\n}}\n"
    )
}
