//! Settles which kinds can give values in this crate, once it is known which kinds it has.
//!
//! The catalog only offers its own, so they bring no kind into a crate, and never stop one from
//! being generated.

use std::collections::BTreeMap;

use super::kind::shape::Shape;
use super::kind::{Giver, Kind, Output};
use super::lookup::directory::Directory;
use super::report::Report;
use crate::field_path::FieldPath;
use crate::problem::Problem;
use crate::stages::config::Config;

/// Puts each giver of `kind` in the group where it is served. One that nothing serves goes.
pub fn place(kind: &mut Kind, directory: &Directory<'_>, is_served: impl Fn(&str) -> bool) {
    let client = &kind.collection.client;
    for sourced in &mut kind.sourced {
        sourced.givers.retain_mut(|Giver { target, .. }| {
            if is_served(&target.name) {
                return true;
            }
            let identity = directory.resolve(&target.name, client);
            let elsewhere = identity.filter(|it| !directory.is_generated(it, false));
            elsewhere.map(|it| *target = directory.target(&it, false)).is_some()
        });
    }
    kind.sourced.retain(|it| !it.givers.is_empty());
}

/// Deals with the places that a giver's status lacks. What an `[external]` kind has is not known.
pub fn check(kinds: &mut [Kind], borrowed: &[Kind], config: &Config, report: &mut Report) {
    let is_giver = |it: &&Kind| kinds.iter().flat_map(Kind::givers).any(|to| to.name == it.name());
    let known = kinds.iter().chain(borrowed).filter(is_giver);
    let known = known.filter(|it| !config.external.contains_key(it.name()));
    let known = BTreeMap::from_iter(known.map(|it| (it.name().to_owned(), places(it))));
    for kind in kinds {
        let name = kind.target.name.clone();
        for sourced in &mut kind.sourced {
            sourced.givers.retain(|Giver { target, paths }| {
                let Some(places) = known.get(&target.name) else { return true };
                let Some(path) = paths.iter().find(|it| !places.contains(it)) else { return true };
                let lack = format!("`status.resource` of {} has no value at `{path}`", target.name);
                if sourced.wanted {
                    let keys = ["kinds", &name, "fields", &sourced.wire, "from"];
                    report.problems.push(Problem::new(lack).suggest(path, places).at(keys));
                } else {
                    report.note(&name, format!("{lack}, so it cannot give `{}`", sourced.wire));
                }
                false
            });
        }
        kind.sourced.retain(|it| !it.givers.is_empty());
    }
}

/// The paths of the texts and whole numbers in a kind's `status.resource`.
fn places(kind: &Kind) -> Vec<String> {
    let mut places = Vec::new();
    gather_all(&kind.outputs, "", &mut places);
    for (name, _, shape) in kind.derived_status() {
        gather(&name.to_string(), &shape, &mut places);
    }
    places
}

fn gather_all(outputs: &[Output], prefix: &str, places: &mut Vec<String>) {
    for output in outputs {
        let Some(name) = &output.status else { continue };
        let name = FieldPath::segment(
            format!("{prefix}{name}"),
            output.form.is_some_and(|it| it.is_of_crd()),
        );
        gather(&name, &output.shape, places);
    }
}

fn gather(path: &str, shape: &Shape<Output>, places: &mut Vec<String>) {
    match shape {
        Shape::String(_) | Shape::Enum(_) | Shape::Integer(_) => places.push(path.to_owned()),
        Shape::List(list) => gather(&format!("{path}[]"), &list.item, places),
        Shape::Object(object) => gather_all(&object.fields, &format!("{path}."), places),
        Shape::Number(_) | Shape::Boolean | Shape::Map(_) | Shape::Any => {}
    }
}
