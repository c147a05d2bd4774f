//! What a release had by name: its features, and its items with the features that they need.

use std::collections::BTreeMap;

use rustdoc_types::{Id, Item, ItemEnum, StructKind, Type, TypeAlias};
use serde::{Deserialize, Serialize};

use super::library::{Features, Library, gates, is_non_exhaustive, name};

#[derive(Serialize, Deserialize)]
pub struct Inventory {
    /// Each `package/feature`, and all the features that it turns on.
    features: BTreeMap<String, Features>,
    /// Each public path, method and associated constant, and the `package/feature`s that gate it.
    items: BTreeMap<String, Features>,
}

impl Inventory {
    pub fn of(libraries: &[Library]) -> Self {
        let (mut features, mut items) = (BTreeMap::new(), BTreeMap::new());
        for library in libraries {
            let qualified = |name: &String| format!("{}/{name}", library.manifest.name);
            let table = &library.manifest.features;
            for name in table.keys() {
                features.insert(
                    qualified(name),
                    turned_on(table, name).iter().map(qualified).collect(),
                );
            }
            for (path, export) in &library.exports {
                items.insert(path.clone(), export.gates.iter().map(qualified).collect());
                let blocks =
                    library.own(export.id).into_iter().flat_map(|item| library.impls(item));
                for (block, inner) in blocks.filter(|(_, inner)| inner.trait_.is_none()) {
                    for member in inner.items.iter().map(|id| library.item(*id)) {
                        let all = [&export.gates, &gates(block), &gates(member)];
                        let all = all.into_iter().flatten().map(qualified).collect();
                        items.insert(format!("{path}::{}", name(member)), all);
                    }
                }
            }
        }
        Self { features, items }
    }

    /// What is wrong with the crates of `today`, as successors of this release.
    pub fn faults(&self, today: &[Library]) -> Vec<String> {
        let mut faults = self.narrowed_in(&Self::of(today));
        faults.extend(today.iter().flat_map(|library| self.unmarked_types(library)));
        faults
    }

    /// Each way in which a choice of features gives less `today` than it gave in this release.
    fn narrowed_in(&self, today: &Self) -> Vec<String> {
        let mut faults = Vec::new();
        for (feature, before) in &self.features {
            match today.features.get(feature) {
                None => faults.push(format!("the feature {feature} is gone")),
                Some(now) => faults.extend(
                    before
                        .difference(now)
                        .map(|lost| format!("the feature {feature} no longer turns on {lost}")),
                ),
            }
        }
        // An item that is gone is the witness's to report: it also sees through aliases.
        for (path, before) in &self.items {
            let on: Features = before
                .iter()
                .filter_map(|gate| today.features.get(gate))
                .flatten()
                .cloned()
                .collect();
            let added = today.items.get(path).into_iter().flat_map(|now| now.difference(&on));
            faults.extend(added.map(|gate| format!("{path} now needs the feature {gate}")));
        }
        faults
    }

    /// The public types that this release lacks, and that could not grow after the next one.
    fn unmarked_types(&self, today: &Library) -> Vec<String> {
        let types = today.exports.iter();
        let types = types.filter_map(|(path, export)| Some((path, definition(today, export.id)?)));
        let (old, new): (Vec<_>, Vec<_>) =
            types.partition(|(path, _)| self.items.contains_key(*path));
        new.into_iter()
            .filter(|(_, item)| is_frozen(item) && !old.iter().any(|(_, it)| it.id == item.id))
            .map(|(path, item)| {
                let place = item
                    .span
                    .as_ref()
                    .map(|span| format!("{}:{}: ", span.filename.display(), span.begin.0));
                let place = place.unwrap_or_default();
                format!("{place}{path} is new, so it needs #[non_exhaustive] or a private field")
            })
            .collect()
    }
}

/// An item of this crate, seen through aliases. A type that no path leads to can neither be built
/// nor matched elsewhere, so it needs no mark.
fn definition(library: &Library, id: Id) -> Option<&Item> {
    let item = library.own(id)?;
    match &item.inner {
        ItemEnum::TypeAlias(TypeAlias { type_: Type::ResolvedPath(path), .. }) => {
            definition(library, path.id)
        }
        _ => Some(item),
    }
}

/// Whether a further field or variant would break other crates.
fn is_frozen(item: &Item) -> bool {
    let is_all_public = match &item.inner {
        ItemEnum::Enum(_) => true,
        ItemEnum::Struct(inner) => match &inner.kind {
            StructKind::Unit => true,
            StructKind::Tuple(fields) => !fields.contains(&None),
            StructKind::Plain { has_stripped_fields, .. } => !has_stripped_fields,
        },
        _ => false,
    };
    is_all_public && !is_non_exhaustive(item)
}

/// A feature, and those of the same package that it turns on directly or not.
fn turned_on(table: &BTreeMap<String, Vec<String>>, feature: &str) -> Features {
    let (mut found, mut open) = (Features::new(), vec![feature]);
    while let Some(name) = open.pop() {
        if let Some(next) = table.get(name)
            && found.insert(name.to_owned())
        {
            open.extend(next.iter().map(String::as_str));
        }
    }
    found
}
