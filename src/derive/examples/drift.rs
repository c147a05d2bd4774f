//! What a check of one kind against a real server needs: objects, and how their fields reach the API.

use serde::Serialize;
use serde_json::Value;

use super::object::{Family, Object};
use super::samples::manifests;
use super::values::{Maker, Round, Values};
use super::{Examples, wire};
use crate::stages::config::{Form, OnRemove};
use crate::stages::model::kind::{Input, Kind, Route, Source};

/// What a convergence check needs of one kind.
#[derive(Debug, Clone, Serialize)]
pub struct Drift {
    /// An object with every field, after all that it depends on.
    pub manifests: Vec<Value>,
    /// The body of an update that contradicts the object. `None` if no update can.
    pub update: Option<Value>,
}

/// What the sweep needs of one kind. [`Drift`] is public with only public fields, so it cannot grow.
#[derive(Debug, Clone, Serialize)]
pub struct Probe {
    #[serde(flatten)]
    drift: Drift,
    /// The same object's `spec.resource`, with only what a create needs.
    minimal: Values,
    fields: Vec<Field>,
}

/// A field of the spec, and its place in the API.
#[derive(Debug, Clone, Serialize)]
struct Field {
    keys: Vec<String>,
    wire: String,
    /// Where replies have it, if not under `wire`.
    echo: Option<String>,
    source: &'static str,
    target: Option<String>,
    by: Option<String>,
    form: Option<&'static str>,
    flatten: bool,
    route: Option<&'static str>,
    update_wire: Option<String>,
    keeps: bool,
    removed_value: Option<Value>,
    /// Valid values, as the spec spells them.
    values: Vec<Value>,
    fields: Vec<Field>,
}

impl<'a> Examples<'a> {
    /// The convergence check of `kind`.
    pub fn drift(&'a self, kind: &'a Kind) -> Drift {
        self.probe(kind).drift
    }

    /// The sweep's objects of `kind`.
    pub fn probe(&'a self, kind: &'a Kind) -> Probe {
        let name = format!("{}-drift", kind.slug());
        let mut family = Family::new(self, &name, &name);
        let subject = family.object(kind, &name, |_| true);
        let minimal = family.object(kind, &name, |_| false).values().clone();
        let is_plain =
            |input: &&Input| !input.resolves() && matches!(input.route(), Some(Route::Body(_)));
        let changes = kind.inputs.iter().filter(is_plain).filter_map(|input| {
            let other = family.with_maker(&name, |maker| example(maker, input, Round::Second))?;
            (other != subject.value(input)?).then_some((input, other))
        });
        let update = wire::update_body(kind, &changes.collect::<Vec<_>>(), &literals(&subject));
        let fields = family.with_maker(&name, |maker| fields(maker, &kind.inputs));
        let manifests = manifests(&[family.members(), vec![subject]].concat());
        Probe { drift: Drift { manifests, update }, minimal, fields }
    }
}

fn fields(maker: &Maker<'_>, inputs: &[Input]) -> Vec<Field> {
    let field = |input: &Input| {
        let on_remove = input.update.as_ref().map(|update| &update.on_remove);
        let rounds = [Round::First, Round::Second].into_iter();
        let mut values: Vec<_> = rounds.filter_map(|round| example(maker, input, round)).collect();
        values.dedup();
        Field {
            keys: input.name.keys().map(str::to_owned).collect(),
            wire: input.wire.clone(),
            echo: input.echo.as_ref().map(ToString::to_string),
            source: match input.source {
                Source::Literal => "literal",
                Source::Name => "name",
                Source::Reference(_) => "reference",
                Source::Secret { .. } => "secret",
            },
            target: input.reference().map(|to| to.kind.clone()),
            by: input.reference().and_then(|to| to.by.clone()),
            form: input.form.map(|form| match form {
                Form::NameValue => "name-value",
                Form::KeyValue => "key-value",
                Form::OneItem => "one-item",
                Form::IdObjects => "id-objects",
                Form::IdNumbers => "id-numbers",
            }),
            flatten: input.flatten,
            route: input.route().map(|route| match route {
                Route::Body(_) => "body",
                Route::Tags => "tags",
                Route::Items(_) => "items",
                Route::Code => "code",
            }),
            update_wire: match input.route() {
                Some(Route::Body(name)) => Some(name.clone()),
                _ => None,
            },
            keeps: on_remove == Some(&OnRemove::Keep),
            removed_value: match on_remove {
                Some(OnRemove::Set(value)) => Some(value.clone()),
                _ => None,
            },
            values,
            fields: fields(maker, input.shape.fields()),
        }
    };
    inputs.iter().map(field).collect()
}

fn example(maker: &Maker<'_>, input: &Input, round: Round) -> Option<Value> {
    let ending = if round == Round::Second { "ed" } else { "" };
    match input.source {
        Source::Name => Some(maker.cloud_name(input, &format!("{}{ending}", maker.name)).into()),
        _ => maker.value(input, round),
    }
}

fn literals(object: &Object<'_>) -> Values {
    let inputs = object.kind.inputs.iter().filter(|input| !input.resolves());
    inputs
        .filter_map(|input| Some((input.wire.clone(), wire::value(input, &object.value(input)?))))
        .collect()
}
