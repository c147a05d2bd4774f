//! Distils the OpenAPI documents of the `openstack_types` crate into `catalog/facts/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{fs, io};

use orc_scaffold::api::{Api, Schema, Type, openapi};
use serde::Deserialize;

use crate::{Result, layout};

/// Each client, and its document in the crate's `data/` folder.
const DOCUMENTS: [(&str, &str); 10] = [
    ("block-storage", "block-storage/v3.yaml"),
    ("compute", "compute/v2.yaml"),
    ("container-infra", "container-infrastructure-management/v1.yaml"),
    ("dns", "dns/v2.yaml"),
    ("identity", "identity/v3.yaml"),
    ("image", "image/v2.yaml"),
    ("load-balancer", "load-balancer/v2.yaml"),
    ("network", "network/v2.yaml"),
    ("placement", "placement/v1.yaml"),
    ("shared-file-system", "shared-file-system/v2.yaml"),
];

const XTASK: &str = env!("CARGO_MANIFEST_DIR");
const FACTS: &str = "catalog/facts";

/// What each file that is out of date should hold, by name. `None` means that it should go.
type Changes = BTreeMap<String, Option<String>>;

/// Brings the facts up to date.
pub fn refresh() -> Result<ExitCode> {
    let folder = facts_folder();
    fs::create_dir_all(&folder).map_err(about(&folder))?;
    for (name, text) in changes(&folder, distil()?)? {
        let path = folder.join(&name);
        let (done, outcome) = match text {
            Some(text) => ("wrote", fs::write(&path, text)),
            None => ("removed", fs::remove_file(&path)),
        };
        outcome.map_err(about(&path))?;
        println!("{done} {FACTS}/{name}");
    }
    Ok(ExitCode::SUCCESS)
}

/// Fails if [`refresh`] would change anything.
pub fn check() -> Result<ExitCode> {
    let changes = changes(&facts_folder(), distil()?)?;
    if changes.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    for name in changes.keys() {
        eprintln!("{FACTS}/{name} is out of date");
    }
    eprintln!("run `cargo xtask catalog`");
    Ok(ExitCode::FAILURE)
}

fn facts_folder() -> PathBuf {
    Path::new(XTASK).with_file_name(FACTS)
}

/// The text of every file of facts, by name.
fn distil() -> Result<BTreeMap<String, String>> {
    let data = data_folder()?;
    let mut files = BTreeMap::new();
    for (client, document) in DOCUMENTS {
        let path = data.join(document);
        let text = fs::read_to_string(&path).map_err(about(&path))?;
        let mut api = openapi::read(document, &text).map_err(|problem| problem.to_string())?;
        drop_prose(&mut api);
        files.insert(format!("{client}.json"), layout::print(&api)?);
    }
    Ok(files)
}

/// Has cargo fetch the pinned crate, and say where it is.
fn data_folder() -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        manifest_path: PathBuf,
    }

    let manifest = Path::new(XTASK).join("openstack-types/Cargo.toml");
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--locked", "--format-version=1", "--manifest-path"])
        .arg(&manifest)
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        return Err(format!("`cargo metadata` failed on {}", manifest.display()).into());
    }
    let Metadata { packages } = serde_json::from_slice(&output.stdout)?;
    let package = packages.iter().find(|package| package.name == "openstack_types");
    let package = package.ok_or_else(|| format!("{} lacks openstack_types", manifest.display()))?;
    Ok(package.manifest_path.with_file_name("data"))
}

fn drop_prose(api: &mut Api) {
    fn strip(schema: &mut Schema) {
        schema.description = None;
        match &mut schema.ty {
            Type::List(inner) | Type::Map(inner) => strip(inner),
            Type::Object(fields) => fields.values_mut().for_each(strip),
            _ => {}
        }
    }
    for resource in &mut api.resources {
        let always = [&mut resource.create.fields, &mut resource.response, &mut resource.filters];
        let update = resource.update.as_mut().map(|update| &mut update.fields);
        always.into_iter().chain(update).flat_map(|fields| fields.values_mut()).for_each(strip);
    }
}

/// What it takes for `folder` to hold the `wanted` files and no other JSON.
fn changes(folder: &Path, wanted: BTreeMap<String, String>) -> Result<Changes> {
    let mut changes: Changes = wanted.into_iter().map(|(name, text)| (name, Some(text))).collect();
    if !folder.exists() {
        return Ok(changes);
    }
    for entry in fs::read_dir(folder).map_err(about(folder))? {
        let entry = entry.map_err(about(folder))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if path.extension().is_some_and(|extension| extension == "json") {
            let text = fs::read_to_string(&path).map_err(about(&path))?.replace("\r\n", "\n");
            if *changes.entry(name.clone()).or_default() == Some(text) {
                changes.remove(&name);
            }
        }
    }
    Ok(changes)
}

fn about(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_missing_stale_and_leftover_files() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["fresh.json", "stale.json", "leftover.json", "README.md"] {
            fs::write(folder.path().join(name), "old\r\n").unwrap();
        }
        let wanted = [("fresh.json", "old\n"), ("stale.json", "new\n"), ("missing.json", "new\n")];
        let wanted = wanted.map(|(name, text)| (name.to_owned(), text.to_owned()));
        let changes = changes(folder.path(), wanted.into()).unwrap();
        let changes: Vec<_> =
            changes.iter().map(|(name, text)| (name.as_str(), text.as_deref())).collect();
        assert_eq!(
            changes,
            [
                ("leftover.json", None),
                ("missing.json", Some("new\n")),
                ("stale.json", Some("new\n"))
            ]
        );
    }

    #[test]
    fn committed_facts_hold_no_prose_and_print_as_they_are() {
        for (client, _) in DOCUMENTS {
            let text = fs::read_to_string(facts_folder().join(format!("{client}.json"))).unwrap();
            let mut api: Api = serde_json::from_str(&text).unwrap();
            assert!(!api.resources.is_empty(), "{client} has no resources");
            drop_prose(&mut api);
            assert!(
                layout::print(&api).unwrap().lines().eq(text.lines()),
                "{client}: run `cargo xtask catalog`"
            );
        }
    }
}
