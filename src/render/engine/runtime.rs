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
    let file = |text| File {
        text,
        owner: Owner::Generator,
    };
    // Editors and merge tools leave their own files in a checkout.
    let is_litter = |path: &str| {
        path.split('/')
            .any(|segment| segment.starts_with(['.', '#']))
            || ["~", ".orig", ".bk", ".new"]
                .iter()
                .any(|end| path.ends_with(end))
    };
    embedded(&SOURCE)
        .into_iter()
        .filter(|(path, _)| !is_litter(path))
        .map(|(path, text)| (format!("runtime/src/{path}"), file(text.into_owned())))
        .chain([(
            "runtime/Cargo.toml".to_owned(),
            file(standalone(&text::normalize(MANIFEST))),
        )])
        .collect()
}

/// `manifest` without the targets outside `src/`, which are not copied, and what only they need.
fn standalone(manifest: &str) -> String {
    let mut manifest: DocumentMut = manifest.parse().expect("cargo has read this manifest");
    for target in ["test", "bench", "example"] {
        manifest.remove(target);
    }
    if let Some(dependencies) = manifest
        .get_mut("dev-dependencies")
        .and_then(Item::as_table_mut)
    {
        dependencies.retain(|_, dependency| dependency.get("path").is_none());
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
        assert!(
            !manifest.contains("workspace = ") && !manifest.contains("path = "),
            "{manifest}"
        );
    }

    #[test]
    fn targets_that_are_not_copied_are_not_declared() {
        let manifest = "[dev-dependencies]\nlab = { path = \"../lab\" }\ntokio = \"1\"\n\n[[test]]\nname = \"lab\"\n";
        assert_eq!(standalone(manifest), "[dev-dependencies]\ntokio = \"1\"\n");
    }
}
