//! The copy of `orc-runtime` that a generated crate gets.

use include_dir::{Dir, include_dir};
use toml_edit::{DocumentMut, Item, Table, value};

use super::templates::embedded;
use crate::output::{File, Files, Owner};
use crate::{runtime_copy, text};

// Both are links into `runtime/`, which `cargo package` would leave out.
static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/runtime-src");
const MANIFEST: &str = include_str!("../../../embedded/runtime-manifest.toml");

const RUSTFMT: &str = "# Formatting this copy would count as editing all of it.\n\
                       disable_all_formatting = true\n";

/// The runtime's library and its manifest, with paths under `runtime/`.
#[must_use]
pub fn runtime_files() -> Files {
    runtime_files_as("orc-runtime", env!("CARGO_PKG_VERSION"))
}

/// The same, as a package of another name and version.
pub(crate) fn runtime_files_as(name: &str, version: &str) -> Files {
    let sources = embedded(&SOURCE);
    // Editors and merge tools leave their own files in a checkout.
    let is_source = |path: &str| path.ends_with(".rs") && !path.starts_with(['.', '#']);
    let sources = sources.iter().map(|(path, text)| (path.as_str(), &**text));
    let sources = runtime_copy::fold(&sources.filter(|(path, _)| is_source(path)).collect());

    let is_in_source = |word: &str| sources.values().any(|text| text.contains(word));
    let mut manifest = standalone(&text::normalize(MANIFEST), is_in_source);
    manifest["package"]["name"] = value(name);
    manifest["package"]["version"] = value(version);
    let others = [("Cargo.toml", manifest.to_string()), ("rustfmt.toml", RUSTFMT.to_owned())];
    let others = others.map(|(path, text)| (format!("runtime/{path}"), text));
    let placed = |(path, text)| (format!("{}{path}", runtime_copy::SOURCE), text);
    let all = sources.into_iter().map(placed).chain(others);
    all.map(|(path, text)| (path, File { text, owner: Owner::Generator })).collect()
}

/// `manifest` without its tests, and without the features that only they use.
fn standalone(manifest: &str, is_in_source: impl Fn(&str) -> bool) -> DocumentMut {
    let mut manifest: DocumentMut = manifest.parse().expect("cargo has read this manifest");
    for table in ["test", "bench", "example", "dev-dependencies"] {
        manifest.remove(table);
    }
    if let Some(features) = manifest.get_mut("features").and_then(Item::as_table_mut) {
        features
            .retain(|name, _| name == "default" || is_in_source(&format!("feature = \"{name}\"")));
    }
    manifest["lib"] = Item::Table(Table::from_iter([("test", false), ("doctest", false)]));
    manifest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copy_needs_nothing_around_it_and_has_no_tests() {
        let files = runtime_files();
        let manifest = &files["runtime/Cargo.toml"].text;
        assert!(manifest.contains("name = \"orc-runtime\""));
        for word in ["workspace = ", "path = ", "dev-dependencies", "lab = "] {
            assert!(!manifest.contains(word), "{manifest}");
        }
        for (path, file) in files.iter().filter(|(path, _)| path.ends_with(".rs")) {
            syn::parse_file(&file.text).unwrap_or_else(|error| panic!("{path}: {error}"));
            assert!(!file.text.contains("#[cfg(test)]") && !file.text.contains("test]"), "{path}");
        }
    }

    /// The copy cuts a file off where they start.
    #[test]
    fn nothing_follows_the_tests_of_a_file() {
        let is_tests = |item: &syn::Item| matches!(item, syn::Item::Mod(it) if it.ident == "tests" && it.content.is_some());
        for (path, text) in embedded(&SOURCE).iter().filter(|(path, _)| path.ends_with(".rs")) {
            let items = syn::parse_file(text).unwrap().items;
            assert!(!items.iter().rev().skip(1).any(is_tests), "{path}");
        }
    }
}
