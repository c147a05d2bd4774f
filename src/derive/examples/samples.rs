//! Manifests for people to try.

use serde_json::Value;

use super::Examples;
use super::object::{Cloud, Family, Object};
use crate::stages::model::Kind;

impl<'a> Examples<'a> {
    /// An object of `kind`, after all that it depends on.
    pub fn sample(&'a self, kind: &'a Kind) -> Vec<Value> {
        let name = format!("{}-sample", kind.slug());
        let mut family = Family::new(self, &name, &name);
        let subject = family.object(kind, &name, |input| input.wire == "description");
        manifests(&[family.members(), vec![subject]].concat())
    }

    /// One object of each kind, wired together. Kinds that need an administrator are left out,
    /// unless all do.
    pub fn sample_of_all(&'a self) -> Vec<Value> {
        let family_of = |kinds: &[&Kind]| {
            let mut family = Family::new(self, "sample", "sample");
            kinds.iter().for_each(|kind| family.add(kind.name()));
            family.members()
        };
        let all: Vec<_> = self.served.iter().collect();
        let ordinary: Vec<_> = all
            .iter()
            .copied()
            .filter(|kind| cloud(&family_of(&[kind])) == Cloud::Member)
            .collect();
        manifests(&family_of(if ordinary.is_empty() { &all } else { &ordinary }))
    }
}

fn cloud(objects: &[Object<'_>]) -> Cloud {
    objects.iter().map(Object::cloud).max().unwrap_or(Cloud::Member)
}

pub(super) fn manifests(objects: &[Object<'_>]) -> Vec<Value> {
    let cloud = cloud(objects);
    objects
        .iter()
        .flat_map(|object| object.secret_manifests().chain([object.manifest(cloud)]))
        .collect()
}
