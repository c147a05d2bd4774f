//! Runs cargo and rustdoc.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use serde::Deserialize;

use super::library::Library;
use crate::Result;

/// The packages whose API is guarded.
const PACKAGES: [&str; 2] = ["orc-scaffold", "orc-runtime"];
/// The one feature that is never turned on: it adds no item, and its tests need servers.
const LAB: &str = "lab";
/// Set when cargo runs this program in place of rustdoc.
const AS_RUSTDOC: &str = "XTASK_AS_RUSTDOC";

/// What `cargo metadata` says of a package.
#[derive(Deserialize)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub features: BTreeMap<String, Vec<String>>,
    pub dependencies: Vec<Dependency>,
    manifest_path: PathBuf,
    /// The package's folder, relative to the workspace.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    pub req: String,
}

/// An error of the compiler.
#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    pub rendered: String,
    pub spans: Vec<Span>,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: PathBuf,
    pub line_start: usize,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Manifest>,
    target_directory: PathBuf,
    workspace_root: PathBuf,
}

impl Manifest {
    /// The features that together show the whole API.
    pub fn api_features(&self) -> impl Iterator<Item = &str> {
        self.features.keys().map(String::as_str).filter(|name| ![LAB, "default"].contains(name))
    }
}

/// Reads the API of the workspace in `root`, hidden items included.
pub fn document(root: &Path, target: &Path) -> Result<Vec<Library>> {
    let Metadata { mut packages, workspace_root, .. } = metadata(root)?;
    packages.retain(|package| PACKAGES.contains(&package.name.as_str()));

    let mut doc = cargo("doc", root);
    doc.args(["--quiet", "--locked", "--no-deps", "--lib", "--target-dir"]).arg(target);
    doc.args(PACKAGES.iter().flat_map(|name| ["--package", name]));
    for package in &packages {
        doc.args(package.api_features().map(|name| format!("--features={}/{name}", package.name)));
    }
    if !doc.env("RUSTDOC", env::current_exe()?).env(AS_RUSTDOC, "1").status()?.success() {
        return Err(format!("`cargo doc` failed in {}", root.display()).into());
    }

    let read = |mut manifest: Manifest| {
        manifest.folder = manifest.manifest_path.strip_prefix(&workspace_root)?.with_file_name("");
        let path = target.join("doc").join(manifest.name.replace('-', "_") + ".json");
        let text = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        // The next run may be for other sources, and must not find this.
        fs::remove_file(&path)?;
        Library::new(manifest, &text)
    };
    packages.into_iter().map(read).collect()
}

/// Runs rustdoc for JSON, if [`document`] started this process for that.
///
/// JSON needs `RUSTC_BOOTSTRAP`. Build scripts watch that variable, so setting it for the whole of
/// cargo would rebuild most dependencies, and again in the next ordinary build.
pub fn stand_in_for_rustdoc() -> Option<Result<ExitCode>> {
    env::var_os(AS_RUSTDOC)?;
    Some(match rustdoc().args(env::args_os().skip(1)).status() {
        Ok(status) => Ok(ExitCode::from(u8::from(!status.success()))),
        Err(error) => Err(format!("cannot run rustdoc: {error}").into()),
    })
}

/// A rustdoc that writes JSON.
pub fn rustdoc() -> Command {
    let mut command = Command::new("rustdoc");
    command.args(["-Zunstable-options", "--output-format=json", "--document-hidden-items"]);
    command.arg("--cap-lints=allow").env("RUSTC_BOOTSTRAP", "1");
    command
}

/// What the compiler rejects in the package in `root`.
pub fn errors(root: &Path, target: &Path) -> Result<Vec<Diagnostic>> {
    #[derive(Deserialize)]
    struct Event {
        message: Option<Diagnostic>,
    }
    let mut check = cargo("check", root);
    let output = check.args(["--message-format=json", "--target-dir"]).arg(target).output()?;
    let mut errors = Vec::new();
    for event in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Event>() {
        errors.extend(event?.message.filter(|message| message.level == "error"));
    }
    if errors.is_empty() && !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(errors)
}

/// Where the workspace in `root` is built.
pub fn target_folder(root: &Path) -> Result<PathBuf> {
    Ok(metadata(root)?.target_directory)
}

fn metadata(root: &Path) -> Result<Metadata> {
    let mut metadata = cargo("metadata", root);
    metadata.args(["--quiet", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
    let output = metadata.output().map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        return Err(format!("`cargo metadata` failed in {}", root.display()).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn cargo(subcommand: &str, root: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(root.join("Cargo.toml"));
    command
}
