//! An object to leave at rest, and a change to make to its resource behind the controller's back.

use serde::Serialize;
use serde_json::Value;

use super::object::{Family, Object};
use super::samples::manifests;
use super::values::{Round, Values};
use super::{Examples, wire};
use crate::stages::model::kind::{Input, Kind, Route, Source};

/// What a convergence check needs of one kind.
#[derive(Debug, Clone, Serialize)]
pub struct Drift {
    /// An object with every field, after all that it depends on.
    pub manifests: Vec<Value>,
    /// The body of an update that contradicts the object. `None` if no update can.
    pub update: Option<Value>,
}

impl<'a> Examples<'a> {
    /// The convergence check of `kind`.
    pub fn drift(&'a self, kind: &'a Kind) -> Drift {
        let name = format!("{}-drift", kind.slug());
        let mut family = Family::new(self, &name, &name);
        let subject = family.object(kind, &name, |_| true);
        let is_plain =
            |input: &&Input| !input.resolves() && matches!(input.route(), Some(Route::Body(_)));
        let changes = kind.inputs.iter().filter(is_plain).filter_map(|input| {
            let other = family.with_maker(&name, |maker| match input.source {
                Source::Name => Some(maker.cloud_name(input, &format!("{name}ed")).into()),
                _ => maker.value(input, Round::Second),
            })?;
            (other != subject.value(input)?).then_some((input, other))
        });
        let update = wire::update_body(kind, &changes.collect::<Vec<_>>(), &literals(&subject));
        Drift { manifests: manifests(&[family.members(), vec![subject]].concat()), update }
    }
}

fn literals(object: &Object<'_>) -> Values {
    let inputs = object.kind.inputs.iter().filter(|input| !input.resolves());
    inputs
        .filter_map(|input| Some((input.wire.clone(), wire::value(input, &object.value(input)?))))
        .collect()
}
