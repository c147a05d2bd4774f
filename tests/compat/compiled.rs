//! The regenerated crates compile and pass their tests.
//!
//! All of a release's crates join one workspace, so that its edited runtime is compiled once. That
//! is kept in `compat/<release>/` of the target folder, and a second run builds only what changed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use toml_edit::{Array, DocumentMut, value};

use crate::pins::replay;
use crate::release::{BINARY, CRATES, Output, Release, Templates, copy, files, read};

const VARIANTS: [(&str, Templates); 2] =
    [("todays", Templates::Todays), ("frozen", Templates::Frozen)];

static BUILT: LazyLock<Vec<Workspace>> =
    LazyLock::new(|| Release::all().into_iter().map(Workspace::build).collect());

struct Workspace {
    release: Release,
    dir: PathBuf,
}

#[test]
#[ignore = "compiles; use tests/compat/run"]
fn the_crates_pass_their_tests() {
    for workspace in &*BUILT {
        let output = workspace.cargo_test("--no-fail-fast").succeeds();
        let runs = |target: &str| output.stderr.matches(&format!("Running tests/{target}")).count();
        assert_eq!([runs("kinds/"), runs("released/"), runs("ours.rs")], [4, 2, 2]);
        let passed = output.stdout.lines().filter(|line| line.ends_with("... ok")).count();
        println!("release {}: {passed} tests passed", workspace.release.name);
    }
}

#[test]
#[ignore = "compiles; use tests/compat/run"]
fn the_managers_flags_only_grow() {
    for workspace in &*BUILT {
        replay(&workspace.release, "manager", &workspace.dir.join("manager"));
    }
}

impl Workspace {
    fn build(release: Release) -> Self {
        let fresh = tempfile::tempdir().unwrap();
        assemble(&release, fresh.path());
        let dir = target_dir().join("compat").join(&release.name);
        // Cargo brings the release's lock file up to date, and need not do so again.
        if dir.join("Cargo.lock").exists() {
            fs::remove_file(fresh.path().join("Cargo.lock")).unwrap();
        }
        copy(fresh.path(), &dir);
        let is_stale =
            |path: &PathBuf| path != Path::new("Cargo.lock") && !fresh.path().join(path).exists();
        for path in files(&dir).into_iter().filter(is_stale) {
            fs::remove_file(dir.join(path)).unwrap();
        }

        let workspace = Self { release, dir };
        workspace.cargo_test("--no-run").succeeds();
        let manager = target_dir().join("debug/compat-cloud-todays-manager");
        fs::copy(manager, workspace.dir.join("manager")).unwrap();
        workspace
    }

    fn cargo_test(&self, flag: &str) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--workspace", "--exclude=orc-runtime", "--color=never", flag]);
        cargo.arg("--target-dir").arg(target_dir()).current_dir(&self.dir);
        // Build scripts that watch these would run again, and all that depends on them be rebuilt.
        for (name, _) in env::vars_os() {
            let is_ours = |start| name.to_string_lossy().starts_with(start);
            if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].into_iter().any(is_ours) {
                cargo.env_remove(name);
            }
        }
        Output::of(&mut cargo)
    }
}

/// Lays the workspace out in `dir`.
fn assemble(release: &Release, dir: &Path) {
    let mut root = DocumentMut::new();
    let mut members = Array::new();
    for (variant, templates) in VARIANTS {
        let tree = release.upgraded(templates);
        for name in CRATES {
            let member = dir.join(variant).join(name);
            fs::remove_dir_all(tree.path(name).join(".orc")).unwrap();
            copy(&tree.path(name), &member);
            let mut manifest: DocumentMut = read(&member.join("Cargo.toml")).parse().unwrap();
            for key in ["workspace", "profile"] {
                root[key] = manifest.remove(key).unwrap();
            }
            make_member(&mut manifest, variant);
            fs::write(member.join("Cargo.toml"), manifest.to_string()).unwrap();
            members.push(format!("{variant}/{name}"));
        }
    }
    root["workspace"]["members"] = value(members);
    fs::write(dir.join("Cargo.toml"), root.to_string()).unwrap();
    fs::copy(dir.join("todays/cloud/Cargo.lock"), dir.join("Cargo.lock")).unwrap();

    // The tests as the release generated them, against the code that is generated today.
    let made = release.made();
    for name in CRATES {
        let tests = dir.join("todays").join(name).join("tests/released");
        copy(&made.path(name).join("tests/kinds"), &tests);
    }
}

/// Gives a crate and its programs names of their own, and the one copy of the runtime.
fn make_member(manifest: &mut DocumentMut, variant: &str) {
    let name = manifest["package"]["name"].as_str().unwrap().to_owned();
    manifest["package"]["name"] = value(format!("{name}-{variant}"));
    manifest["lib"]["name"] = value(name.replace('-', "_"));
    let renamed = |program: &str| value(format!("{name}-{variant}-{program}"));
    for program in manifest["bin"].as_array_of_tables_mut().unwrap().iter_mut() {
        program["name"] = renamed(program["name"].as_str().unwrap());
    }
    manifest["package"]["default-run"] = renamed("manager");
    for table in ["dependencies", "dev-dependencies"] {
        manifest[table]["orc-runtime"]["path"] = value("../../todays/cloud/runtime");
    }
}

fn target_dir() -> &'static Path {
    Path::new(BINARY).ancestors().nth(2).unwrap()
}
