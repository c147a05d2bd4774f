//! A crate's rustdoc JSON, and the paths by which its items can be named from outside.

use std::collections::BTreeSet;

use rustdoc_types::{Attribute, Crate, FORMAT_VERSION, Id, Impl, Item, ItemEnum, Module};
use serde::Deserialize;

use super::cargo::Manifest;
use crate::Result;

/// The names of cargo features.
pub type Features = BTreeSet<String>;

/// One crate's public API.
pub struct Library {
    pub manifest: Manifest,
    pub docs: Crate,
    /// Sorted by public path. A path can lead to two items, such as a module and a function.
    pub exports: Vec<(String, Export)>,
}

/// What a public path leads to.
pub struct Export {
    pub id: Id,
    /// The features that the `cfg`s along the path mention.
    pub gates: Features,
}

impl Library {
    pub fn new(manifest: Manifest, json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format_version: u32,
        }
        let Header { format_version } = serde_json::from_slice(json)?;
        let docs: Crate = serde_json::from_slice(json).map_err(|error| {
            format!(
                "rustdoc wrote JSON of format {format_version}, and xtask's rustdoc-types reads \
                 {FORMAT_VERSION}: {error}"
            )
        })?;
        let mut library = Self { manifest, docs, exports: Vec::new() };
        let root = Export { id: library.docs.root, gates: Features::new() };
        let mut exports = Vec::new();
        library.walk(library.manifest.name.replace('-', "_"), root, &mut exports)?;
        exports.sort_by(|one, other| one.0.cmp(&other.0));
        library.exports = exports;
        Ok(library)
    }

    pub fn item(&self, id: Id) -> &Item {
        &self.docs.index[&id]
    }

    /// The item, unless another crate defines it.
    pub fn own(&self, id: Id) -> Option<&Item> {
        self.docs.index.get(&id).filter(|item| item.crate_id == 0)
    }

    /// Every public path of an item.
    pub fn paths(&self, id: Id) -> impl Iterator<Item = &str> {
        self.exports.iter().filter(move |(_, export)| export.id == id).map(|(path, _)| &**path)
    }

    /// The `impl`s of a type or of a trait, without those that hold for every type.
    pub fn impls<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = (&'a Item, &'a Impl)> {
        let ids = match &item.inner {
            ItemEnum::Struct(inner) => &inner.impls[..],
            ItemEnum::Enum(inner) => &inner.impls,
            ItemEnum::Trait(inner) => &inner.implementations,
            _ => &[],
        };
        ids.iter().map(|id| self.item(*id)).filter_map(|item| match &item.inner {
            ItemEnum::Impl(inner) if inner.blanket_impl.is_none() => Some((item, inner)),
            _ => None,
        })
    }

    /// Adds `export` and everything below it to `found`.
    fn walk(&self, path: String, export: Export, found: &mut Vec<(String, Export)>) -> Result<()> {
        if let Some(ItemEnum::Module(module)) = self.own(export.id).map(|item| &item.inner) {
            for (name, mut member) in self.members(module)? {
                member.gates.extend(export.gates.iter().cloned());
                self.walk(format!("{path}::{name}"), member, found)?;
            }
        }
        found.push((path, export));
        Ok(())
    }

    fn members(&self, module: &Module) -> Result<Vec<(String, Export)>> {
        let mut members = Vec::new();
        for item in module.items.iter().map(|id| self.item(*id)) {
            let ItemEnum::Use(import) = &item.inner else {
                members.push((name(item).to_owned(), Export { id: item.id, gates: gates(item) }));
                continue;
            };
            let unknown = || format!("cannot follow `pub use {}`", import.source);
            let id = import.id.ok_or_else(unknown)?;
            let mut imported = match (import.is_glob, self.own(id).map(|item| &item.inner)) {
                (false, _) => {
                    let gates = self.own(id).map(gates).unwrap_or_default();
                    vec![(import.name.clone(), Export { id, gates })]
                }
                (true, Some(ItemEnum::Module(module))) => self.members(module)?,
                (true, _) => return Err(unknown().into()),
            };
            for (_, export) in &mut imported {
                export.gates.extend(gates(item));
            }
            members.extend(imported);
        }
        Ok(members)
    }
}

pub fn name(item: &Item) -> &str {
    item.name.as_deref().unwrap_or_default()
}

pub fn is_non_exhaustive(item: &Item) -> bool {
    item.attrs.contains(&Attribute::NonExhaustive)
}

/// The features that an item's own `cfg` mentions.
pub fn gates(item: &Item) -> Features {
    let cfgs = item.attrs.iter().filter_map(|attribute| match attribute {
        Attribute::Other(text) if text.starts_with("#[attr = CfgTrace(") => Some(text),
        _ => None,
    });
    let mentions = cfgs.flat_map(|text| text.split("name: \"feature\"").skip(1));
    mentions.filter_map(|rest| rest.split('"').nth(1)).map(str::to_owned).collect()
}
