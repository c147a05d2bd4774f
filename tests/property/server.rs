//! Gives each crate's CRDs, role and objects to the API server that `kubectl` points at.

use std::collections::BTreeSet;
use std::process::Command;

use crate::seed::{Crate, write};
use crate::{Failures, run};

pub fn check(crates: &[Crate], failures: &mut Failures) {
    // A CRD takes a moment to be served, so all are installed first.
    let installed: Vec<_> = crates.iter().map(install).collect();
    for (one, installed) in crates.iter().zip(installed) {
        if let Err(said) = installed.and_then(|names| try_objects(one, &names)) {
            failures.add(one.seed, said.lines().take(4).collect::<Vec<_>>().join("\n"));
        }
    }
    let files = crates.iter().flat_map(|one| ["-f".into(), one.dir.join("crds.yaml")]);
    let delete = ["delete", "--ignore-not-found", "--wait=false"];
    if !crates.is_empty() {
        run(Command::new("kubectl").args(delete).args(files)).expect("the CRDs are removed");
    }
}

fn kubectl(one: &Crate, words: &str) -> Result<String, String> {
    run(Command::new("kubectl").args(words.split(' ')).current_dir(&one.dir))
}

/// Runs the README's command, and returns the names of the CRDs.
fn install(one: &Crate) -> Result<String, String> {
    let is_crd =
        |path: &str| path.starts_with("config/crd/") && !path.ends_with("/kustomization.yaml");
    let crds = one.files.iter().filter(|(path, _)| is_crd(path)).map(|(_, file)| &*file.text);
    write(&one.dir.join("crds.yaml"), &Vec::from_iter(crds).join("\n---\n"));
    let mut printed =
        one.files["README.md"].text.lines().filter_map(|it| it.strip_prefix("kubectl "));
    let install = printed.find(|it| it.ends_with("config/crd")).expect("the README has it");
    let said = kubectl(one, install)?;
    Ok(Vec::from_iter(said.lines().filter_map(|line| line.split(' ').next())).join(" "))
}

fn try_objects(one: &Crate, crds: &str) -> Result<String, String> {
    write(&one.dir.join("objects.yaml"), &objects(one));
    let create =
        || kubectl(one, "create --dry-run=server -f objects.yaml -f config/rbac/manager.yaml");
    create().or_else(|_| {
        kubectl(one, &format!("wait --for condition=Established --timeout 60s {crds}"))?;
        create()
    })
}

/// The samples, and the objects that the kuttl cases make, as far as the crate serves their kinds.
fn objects(one: &Crate) -> String {
    let is_applied = |path: &str| {
        path.starts_with("config/samples/") || path.ends_with("-create-full/00-resources.yaml")
    };
    let served = format!("apiVersion: seed-{}.", one.seed);
    let files = one.files.iter().filter(|(path, _)| is_applied(path));
    let objects = files.flat_map(|(_, file)| file.text.split("\n---\n"));
    let objects: BTreeSet<_> =
        objects.filter(|it| it.contains(&served) || it.contains("\nkind: Secret\n")).collect();
    assert!(!objects.is_empty(), "seed {} has no samples", one.seed);
    Vec::from_iter(objects).join("\n---\n")
}
