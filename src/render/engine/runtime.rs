//! The copy of `orc-runtime` that a generated crate gets.

use include_dir::{Dir, include_dir};
use toml_edit::{DocumentMut, Item};

use super::templates::embedded;
use crate::output::{File, Files, Owner};
use crate::text;

// Both are links into `runtime/`, which `cargo package` would leave out.
static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/runtime-src");
const MANIFEST: &str = include_str!("../../../embedded/runtime-manifest.toml");

/// The runtime's library and its manifest, with paths under `runtime/`.
#[must_use]
pub fn runtime_files() -> Files {
    let file = |text| File { text, owner: Owner::Generator };
    // Editors and merge tools leave their own files in a checkout.
    let is_litter = |path: &str| {
        path.split('/').any(|segment| segment.starts_with(['.', '#']))
            || ["~", ".orig", ".bk", ".new"].iter().any(|end| path.ends_with(end))
    };
    let mut files: Files = embedded(&SOURCE)
        .into_iter()
        .filter(|(path, _)| !is_litter(path))
        .map(|(path, text)| (format!("runtime/src/{path}"), file(text.into_owned())))
        .collect();
    let is_in_source = |word: &str| files.values().any(|file| file.text.contains(word));
    let manifest = standalone(&text::normalize(MANIFEST), is_in_source);
    files.insert("runtime/Cargo.toml".to_owned(), file(manifest));
    files
}

/// `manifest` without the targets outside `src/`, which are not copied, and without the features
/// and development dependencies that only they use.
fn standalone(manifest: &str, is_in_source: impl Fn(&str) -> bool) -> String {
    let mut manifest: DocumentMut = manifest.parse().expect("cargo has read this manifest");
    for target in ["test", "bench", "example"] {
        manifest.remove(target);
    }
    if let Some(dependencies) = manifest.get_mut("dev-dependencies").and_then(Item::as_table_mut) {
        dependencies.retain(|name, _| is_in_source(&format!("{}::", name.replace('-', "_"))));
    }
    if let Some(features) = manifest.get_mut("features").and_then(Item::as_table_mut) {
        features
            .retain(|name, _| name == "default" || is_in_source(&format!("feature = \"{name}\"")));
    }
    manifest.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copy_needs_nothing_around_it() {
        let files = runtime_files();
        assert!(files.contains_key("runtime/src/lib.rs"));
        let manifest = &files["runtime/Cargo.toml"].text;
        assert!(manifest.contains("name = \"orc-runtime\""));
        assert!(!manifest.contains("workspace = ") && !manifest.contains("path = "), "{manifest}");
    }

    /// Cargo locks those of the copy, and not those of a `runtime-path`. One lock file has to fit both.
    #[test]
    fn the_copys_tests_need_no_crate_of_their_own() {
        let manifest: DocumentMut = runtime_files()["runtime/Cargo.toml"].text.parse().unwrap();
        for (name, _) in manifest["dev-dependencies"].as_table().unwrap() {
            assert!(manifest["dependencies"].get(name).is_some(), "a test in src/ uses {name}");
        }
    }

    #[test]
    fn what_only_the_other_targets_use_is_left_out() {
        let kept =
            "[features]\ndefault = []\ntesting = []\n[dev-dependencies]\ntokio-test = \"1\"\n";
        let manifest = kept.replace("testing =", "lab = []\ntesting =")
            + "hyper = \"1\"\n[[test]]\nname = \"lab\"\n";
        let source = "#[cfg(feature = \"testing\")] use tokio_test::block_on;";
        assert_eq!(standalone(&manifest, |word| source.contains(word)), kept);
    }
}
