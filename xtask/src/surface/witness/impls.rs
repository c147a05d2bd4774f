//! Claims about `impl`s: a type's own methods and constants, and the traits that it has.

use std::collections::{BTreeMap, BTreeSet};

use rustdoc_types::{Generics, Impl, Item, ItemEnum, Path};

use super::{Claim, functions, label};
use crate::surface::library::name;
use crate::surface::syntax::{Printer, Scope, join};

/// Markers that rustdoc lists and that stable Rust cannot name.
const UNSTABLE: [&str; 4] = ["Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];

/// Claims about the `impl`s of a type or of a trait.
pub fn of(printer: Printer<'_>, item: &Item) -> Vec<Claim> {
    let label = label(printer);
    let mut claims = Vec::new();
    // By scope and type, so that all the traits that hold without conditions share a line.
    let mut traits: BTreeMap<(Scope, String), BTreeSet<String>> = BTreeMap::new();
    for (_, block) in printer.library.impls(item) {
        let named = Printer { elided: Some("'it"), ..printer };
        let this = &named.ty(&block.for_);
        let printer = Printer { this, ..printer };
        let mut scope = printer.scope(&Scope::default(), &block.generics);
        let elides = |path: &Path| named.path(path) != printer.path(path);
        if *this != printer.ty(&block.for_) || block.trait_.as_ref().is_some_and(elides) {
            scope.lifetimes.push("'it".to_owned());
        }
        match &block.trait_ {
            None => {
                for member in block.items.iter().map(|id| printer.library.item(*id)) {
                    let name = name(member);
                    let (label, path) = (format!("{label}__{name}"), format!("<{this}>::{name}"));
                    claims.extend(functions::value(printer, &scope, &label, &path, member));
                }
            }
            Some(path) if block.is_negative || UNSTABLE.contains(&&*path.path) => {}
            Some(path) => {
                // rustdoc leaves a type's own bounds out of the `impl`s of auto traits.
                if let Some(generics) = generics(item).filter(|_| block.is_synthetic) {
                    for predicate in printer.scope(&Scope::default(), generics).predicates {
                        scope.predicates.retain(|other| *other != predicate);
                        scope.predicates.push(predicate);
                    }
                }
                let bound = bound(Printer { this, ..named }, path, block);
                traits.entry((scope, this.clone())).or_default().insert(bound);
            }
        }
    }
    for (index, ((scope, this), bounds)) in traits.into_iter().enumerate() {
        let (name, bounds) = (format!("{label}_traits_{index}"), join(bounds, " + "));
        let signature = scope.function(&name, &format!("it: {this}"), &format!("impl {bounds}"));
        claims.push(format!("{signature} {{ it }}").into());
    }
    claims
}

/// The trait, with the associated types that the `impl` gives it.
fn bound(printer: Printer<'_>, path: &Path, block: &Impl) -> String {
    let members = block.items.iter().map(|id| printer.library.item(*id));
    let types = members.filter_map(|member| match &member.inner {
        ItemEnum::AssocType { type_: Some(ty), .. } => {
            Some(format!("{} = {}", name(member), printer.ty(ty)))
        }
        _ => None,
    });
    let (path, types) = (printer.path(path), join(types, ", "));
    match path.strip_suffix('>') {
        _ if types.is_empty() => path,
        Some(open) => format!("{open}, {types}>"),
        None => format!("{path}<{types}>"),
    }
}

fn generics(item: &Item) -> Option<&Generics> {
    match &item.inner {
        ItemEnum::Struct(inner) => Some(&inner.generics),
        ItemEnum::Enum(inner) => Some(&inner.generics),
        _ => None,
    }
}
