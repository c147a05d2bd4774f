//! Gives each plain collection the name that its kind has in the first edition.

use std::collections::HashMap;

use crate::naming::{self, Scope};
use crate::stages::api::openapi::PlainName;

/// A name that no other resource has, and a second one that it also answers to.
pub fn names(resources: &[PlainName]) -> Vec<(String, Option<String>)> {
    let plain: Vec<_> = resources.iter().map(plain_name).collect();
    // Of those that share a name, one that is made by a POST has a better claim than a mere link.
    let claim = |resource: &PlainName| resource.is_made_by_post;
    let mut counts = HashMap::<_, usize>::new();
    for (resource, name) in resources.iter().zip(&plain) {
        *counts.entry((name, claim(resource))).or_default() += 1;
    }
    let mut taken = Scope::default();
    let name = |(resource, plain): (&PlainName, &String)| {
        let is_its_own = counts[&(plain, claim(resource))] == 1
            && (claim(resource) || !counts.contains_key(&(plain, true)));
        if is_its_own && naming::fault_of_kind(plain).is_none() {
            return (taken.claim(plain.clone()), nouns(&resource.path).pop());
        }
        let outer = match resource.path.rfind('{') {
            Some(parent) => nouns(&resource.path[..parent]).pop(),
            None => nouns(&resource.path)
                .into_iter()
                .rev()
                .skip(1)
                .find(|noun| !plain.starts_with(noun)),
        };
        let longer = [format!("{}{plain}", outer.unwrap_or_default()), format!("{plain}Item")];
        let name = longer.into_iter().find(|it| naming::fault_of_kind(it).is_none());
        (taken.claim(name.unwrap_or_else(|| "Item".to_owned())), Some(plain.clone()))
    };
    resources.iter().zip(&plain).map(name).collect()
}

/// Its schema's name, unless that is a message's. Otherwise its path's.
fn plain_name(resource: &PlainName) -> String {
    let named = resource.schema.as_ref();
    let is_of_message = |name: &String| {
        naming::words(name)
            .last()
            .is_none_or(|word| ["response", "reply", "result", "dto"].contains(&word.as_str()))
    };
    let named = named.filter(|name| !is_of_message(name)).map(|name| naming::canonical_kind(name));
    named
        .filter(|name| naming::fault_of_kind(name).is_none())
        .or_else(|| nouns(&resource.path).pop())
        .unwrap_or_default()
}

/// The fixed segments of a path, each as a kind's name.
fn nouns(path: &str) -> Vec<String> {
    let fixed = path.split('/').filter(|segment| !segment.starts_with('{'));
    let noun = |segment| {
        let mut words = naming::words(segment);
        let last = naming::singular(&words.pop()?);
        Some(naming::kind(&format!("{}_{last}", words.join("_"))))
    };
    fixed.filter_map(noun).collect()
}
