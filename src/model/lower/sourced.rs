//! Decides which fields other objects can give, and through which they may name each other.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::naming;
use crate::stages::config::{Addresses, FieldSettings};
use crate::stages::model::Report;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Giver, Input, Kind, Source, Sourced, Target};
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::resource::Subject;

/// A setting of the user's that cannot work is a problem. One of the catalog's gives way to whatever
/// the user has made of the field.
pub(super) fn decide(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    kind: &Kind,
    report: &mut Report,
) -> Vec<Sourced> {
    let client = &subject.identity.client;
    let target = |name: &str| Some(directory.target(&directory.resolve(name, client)?, true));
    let mut all = Vec::new();
    for (wire, settings) in &subject.settings.fields {
        let wanted = subject.user.fields.get(wire).is_some_and(|it| it.from.is_some());
        let names = settings.from.iter().flat_map(|from| from.kinds.keys());
        for name in names.filter(|name| wanted && target(name).is_none()) {
            let keys = ["fields", wire, "from", "kinds", name];
            let problem = subject.problem(&keys, format!("unknown kind `{name}`"));
            report.problems.push(problem.suggest(name, directory.names(client)));
        }
        match of(kind, wire, settings, target) {
            Ok(sourced) => all.extend(sourced.map(|it| Sourced { wanted, ..it })),
            Err(why) if wanted => {
                let message = format!("`{wire}` cannot come from another object");
                report.problems.push(subject.problem(&["fields", wire, "from"], message).help(why));
            }
            Err(_) => {}
        }
    }
    all
}

/// What `settings` make of the field `wire`, or why they cannot apply to it.
pub fn of(
    kind: &Kind,
    wire: &str,
    settings: &FieldSettings,
    target: impl Fn(&str) -> Option<Target>,
) -> Result<Option<Sourced>, String> {
    let Some(from) = settings.from.as_ref().filter(|it| !it.kinds.is_empty()) else {
        return Ok(None);
    };
    let input = kind.input(wire).filter(|it| it.name.group.is_none());
    let input = input.ok_or("it is no top-level field of the spec, outside any group")?;
    let givers = from
        .kinds
        .iter()
        .filter_map(|(name, paths)| Some(Giver { target: target(name)?, paths: paths.0.clone() }));
    let mut sourced = Sourced {
        wire: wire.to_owned(),
        givers: givers.collect(),
        addresses: from.addresses.clone(),
        replace: from.replace,
        guard: settings.guard != Some(false),
        wanted: false,
    };
    if let Some(Addresses::By { field, .. }) = &mut sourced.addresses {
        let chooser = kind.input(field).filter(|it| it.shape.is_scalar() && it.wire != wire);
        let lack = || format!("`{field}` is no other top-level field with a single value");
        *field = chooser.ok_or_else(lack)?.name.to_string();
    }
    let is_taken = |new: &&Input| {
        let mut names = kind.inputs.iter().filter_map(|it| it.name.keys().next());
        names.any(|name| naming::snake(name) == naming::snake(&new.name.json))
    };
    if let Some(taken) = sourced.stand_ins(kind.name(), input).iter().find(is_taken) {
        return Err(format!("the spec has a `{}` already; `rename` that one", taken.name));
    }
    fault(kind, input, &sourced).map_or(Ok(Some(sourced)), |why| Err(why.to_owned()))
}

fn fault(kind: &Kind, input: &Input, sourced: &Sourced) -> Option<&'static str> {
    let (collection, is_reference) = (&kind.collection, input.reference().is_some());
    let operations = collection.operations();
    let variants = kind.choices.unions.get("").into_iter().flat_map(|it| &it.variants);
    let is_single = |it: &Giver| matches!(&it.paths[..], [path] if !path.contains("[]"));
    let kinds = BTreeSet::from_iter(sourced.givers.iter().map(|it| &it.target));
    [
        (
            !matches!(input.shape.leaf(), Shape::String(_)),
            "only a text or a list of texts can, and one that has no `enum`",
        ),
        (matches!(input.source, Source::Secret { .. }), "it comes from a Secret"),
        (input.source == Source::Name, "it falls back to the object's name"),
        (input.default.is_some(), "it has a default, so a spec always has it"),
        (input.ignores_changes, "its changes are ignored"),
        (collection.parents.contains(&input.wire), "it is a part of the resource's path"),
        (variants.flatten().any(|it| it.wire() == input.wire), "it tells a union's variants apart"),
        (kinds.len() < sourced.givers.len(), "two of its `kinds` are one kind"),
        (sourced.givers.iter().any(|it| it.paths.is_empty()), "each kind needs a place"),
        (is_reference && input.shape.is_list(), "a list of references cannot"),
        (
            is_reference && (sourced.replace || sourced.addresses.is_some()),
            "a reference takes neither `addresses` nor `replace`",
        ),
        (
            is_reference && !sourced.givers.iter().all(is_single),
            "a reference takes one place for each kind, outside any list",
        ),
        (
            sourced.replace && (operations.create.is_none() || operations.delete.is_none()),
            "`replace` needs a create and a delete",
        ),
    ]
    .into_iter()
    .find_map(|(applies, why)| applies.then_some(why))
}

/// The wire paths of the references that are `mutual`, and can be.
pub fn mutual(kind: &Kind, fields: &IndexMap<String, FieldSettings>) -> BTreeSet<String> {
    let is_optional = |constant: &String| {
        let mut inputs = kind.inputs.iter().flat_map(Input::flattened);
        inputs.any(|it| !it.required && it.reference().is_some_and(|to| to.constant == *constant))
    };
    let able = kind.dependencies.iter().filter(|it| {
        let can_be_left_out = it.path.contains("[]") || is_optional(&it.constant);
        it.mutable && it.target.is_some() && it.by.is_none() && can_be_left_out
    });
    let asked = able.filter(|it| fields.get(&it.wire).is_some_and(|it| it.mutual == Some(true)));
    asked.map(|it| it.wire.clone()).collect()
}
