//! Puts one kind together from its corrected resource.

mod actions;
mod builtin;
mod changes;
mod choices;
mod collection;
pub(super) mod custom;
pub mod docs;
mod filters;
pub mod limits;
mod names;
mod namesakes;
mod operations;
mod proof;
mod references;
mod renamed;
mod rules;
pub mod secrecy;
pub(super) mod slots;
pub mod sourced;
mod spec;
mod status;
pub mod types;
pub mod updates;

use std::time::Duration;

use self::names::Names;
use self::namesakes::Namesakes;
use self::references::Bindings;
use super::kind::{
    Dependency, Filter, FilterTest, Input, Kind, Output, Route, Source, States, TestNeeds,
};
use super::lookup::directory::Directory;
use super::lookup::identity::Identity;
use super::resource::{Subject, corrections};
use super::{Report, check};
use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::api::Type;
use crate::stages::config::{Column, KindSettings, Shown};

const READY_PERIOD: Duration = Duration::from_secs(15);
const DELETE_PERIOD: Duration = Duration::from_secs(1);

/// A kind, with what only the rest of the model needs to know about it.
#[derive(Debug)]
pub(super) struct Lowered {
    /// The kind.
    pub kind: Kind,
    /// Its references.
    pub bindings: Bindings,
}

/// Decides everything about one kind. Its own and its dependencies' groups and versions are set later, once it
/// is known which kinds the crate serves.
pub(super) fn lower(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    report: &mut Report,
) -> Lowered {
    let settings = &subject.settings;
    let mut collection = collection::decide(subject, report);
    assumptions(subject, report);
    let bindings = references::bind(subject, directory, report);
    let mut names = Names::new(subject.kind());
    let mut inputs = spec::decide(subject, &bindings, &mut names);
    Namesakes { subject, report }.inputs(&mut inputs, "");
    let usual = usual_inputs(subject, directory);
    let builtin = builtin::decide(subject, usual.as_deref(), &inputs, report);
    inputs.retain(|input| !builtin::is_orphan(subject, &builtin, input));
    limits::reduce(subject, &mut inputs, report);
    let (choices, of_the_variant) = choices::decide(subject, &mut inputs, report);
    collection::resend(subject, &inputs, &mut collection);
    collection.adoption_lists = filters::adoption_lists(subject, &inputs);
    let is_given = |input: &&Input| subject.is_parent(&input.wire) && input.reference().is_none();
    collection.path_fields = inputs
        .iter()
        .filter(is_given)
        .map(|input| (input.wire.clone(), input.name.json.clone()))
        .collect();
    let withheld = spec::withheld(subject, &mut names);
    let references = inputs.iter().flat_map(Input::flattened).filter_map(Input::reference);
    let owned =
        references.filter_map(|to| directory.resolve(to.owns.as_ref()?, &subject.identity.client));
    let owned = owned.map(|identity| directory.target(&identity, true)).collect();
    let mut outputs = status::decide(subject, directory, &collection.id_field, &mut names);
    let mut echoes = status::echoes(subject, directory, &inputs);
    Namesakes { subject, report }.outputs(&mut outputs, &mut echoes, "");
    let mut filters = filters::decide(subject, &bindings, &inputs, &mut names);
    Namesakes { subject, report }.filters(&mut filters);
    let one_of = settings
        .require_one_of
        .iter()
        .flatten()
        .filter(|wire| inputs.iter().any(|i| i.wire == **wire));
    let id = subject.resource.response.get(&collection.id_field);
    let uuid_ids = id.is_some_and(|id| id.limits.format.as_deref() == Some("uuid"));
    let mut kind = Kind {
        target: directory.target(subject.identity, true),
        versions: Default::default(),
        short_names: settings.short_names.clone(),
        categories: settings.categories.clone(),
        renamed: Vec::new(),
        provider: subject.provider.clone(),
        conventions: subject.service.conventions,
        custom: settings.is_custom(),
        client_crate: settings.client_crate.clone(),
        doc: docs::kind(subject),
        collection,
        withheld,
        changes: changes::all(subject, &inputs),
        actions: actions::all(subject, &inputs),
        padded: updates::padded(&settings.fields),
        waivers: Default::default(),
        newest_by: None,
        name_field: subject.name_field().to_owned(),
        layout: settings.layout.unwrap_or_default(),
        notes: settings.notes.clone().unwrap_or_default(),
        conditions: settings.conditions.clone(),
        watches: settings.watches.iter().copied().collect(),
        proof: proof::decide(subject, &builtin),
        builtin,
        simulated: subject.entry.as_deref().and_then(|entry| entry.simulated()),
        owned,
        exactly_one_of: settings.exactly_one_of.clone().unwrap_or_default(),
        choices,
        echoes,
        secrecy: secrecy::decide(subject, &inputs, &outputs),
        dependencies: dependencies(subject, directory, &bindings, &inputs, &filters),
        mutual: Default::default(),
        sourced: Vec::new(),
        one_of: one_of.cloned().collect(),
        adoption_key: filters::adoption_key(subject, &inputs),
        rules: rules::decide(subject, usual.as_deref(), &inputs, report),
        states: states(subject, &outputs),
        ready_period: settings.polling.ready.map_or(READY_PERIOD, |period| period.0),
        delete_period: settings.polling.delete.map_or(DELETE_PERIOD, |period| period.0),
        errors: settings.errors.clone(),
        columns: settings.columns.clone().unwrap_or_default(),
        export: settings.export.clone(),
        uuid_ids,
        test: TestNeeds {
            admin: settings.test.admin == Some(true),
            unique: settings.test.unique.clone().unwrap_or_default(),
            siblings: settings.test.siblings != Some(false),
            always: [settings.test.always.clone().unwrap_or_default(), of_the_variant].concat(),
            as_dependency: settings.test.as_dependency.clone().unwrap_or_default(),
        },
        inputs,
        outputs,
        filters,
    };
    // Of a document's kind, nothing is known that people would look for but its state.
    if let Some(states) =
        kind.states.as_ref().filter(|_| subject.is_inferred() && settings.columns.is_none())
    {
        let shows = Shown::Field(states.field.clone());
        kind.columns.push(Column { name: "State".to_owned(), shows });
    }
    kind.mutual = sourced::mutual(&kind, &settings.fields);
    kind.sourced = sourced::decide(subject, directory, &kind, report);
    kind.waivers = kind.waivers_of(&settings.fields);
    kind.newest_by = settings.newest_by.as_ref().and_then(|wire| kind.order_by(wire));
    kind.renamed = renamed::decide(subject, directory, &kind);
    mention_other_name(subject, report);
    custom::mention_assumptions(subject, directory, &kind, report);
    operations::mention_limits(subject, &kind, report);
    report.problems.extend(check::kind(subject, directory, &kind));
    Lowered { kind, bindings }
}

/// The spec that the catalog's code and rules were written for, if the user has settings for fields.
fn usual_inputs(subject: &Subject<'_>, directory: &Directory<'_>) -> Option<Vec<Input>> {
    let has_code = subject.entry.as_deref().is_some_and(|entry| entry.builtin().is_some());
    let has_rules = subject.settings.rules.len() > subject.user.rules.len();
    if subject.user.fields.is_empty() || !(has_code || has_rules) {
        return None;
    }
    let untouched = KindSettings { fields: Default::default(), ..subject.user.clone() };
    let usual = Subject::new(directory.catalog, subject.identity, &untouched).ok()?;
    let bindings = references::bind(&usual, directory, &mut Report::default());
    Some(spec::decide(&usual, &bindings, &mut Names::new(usual.kind())))
}

/// A name of the user's own must not hide which resource it stands for.
fn mention_other_name(subject: &Subject<'_>, report: &mut Report) {
    let entry = subject.entry.as_deref().filter(|entry| entry.assumptions.is_none());
    if let Some(entry) = entry.filter(|entry| entry.kind != subject.kind()) {
        let text = format!("it is the catalog's {} under another name", entry.kind);
        report.note(subject.kind(), text);
    }
}

/// Nothing is taken for granted in silence.
fn assumptions(subject: &Subject<'_>, report: &mut Report) {
    subject.reductions.iter().for_each(|text| report.note(subject.kind(), text.clone()));
    for assumption in subject.assumptions() {
        if assumption.is_open {
            let problem = subject.problem(&[], format!("{}: {}", subject.kind(), assumption.text));
            report.problems.push(problem.help(how_to_set(subject, &assumption.setting())));
        } else {
            report.note(subject.kind(), assumption.describe());
        }
    }
}

fn how_to_set(subject: &Subject<'_>, setting: &str) -> String {
    let kind = subject.kind();
    let value = if setting.starts_with("api.fields.") { "'[\"FIELD\"]'" } else { "VALUE" };
    let (table, key, flag) = match setting.strip_prefix("openapi.") {
        Some(key) => ("openapi".to_owned(), key, String::new()),
        None => (format!("kinds.{kind}"), setting, format!(" --kind {kind}")),
    };
    format!(
        "set `{key}` in [{table}] of orc.toml, or pass `--set {setting}={value}` to `scaffold{flag}`"
    )
}

fn dependencies(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    bindings: &Bindings,
    inputs: &[Input],
    filters: &[Filter],
) -> Vec<Dependency> {
    let target = |identity: &Identity| directory.target(identity, true);
    let mut found = Vec::new();
    let mut pending: Vec<_> =
        inputs.iter().rev().map(|i| (i, i, String::new(), String::new())).collect();
    while let Some((top, input, wire_prefix, crd_prefix)) = pending.pop() {
        let wire = format!("{wire_prefix}{}", input.wire);
        let path = crd_prefix + &FieldPath::segment(&input.name, input.is_crd_list());
        let inner = input.shape.fields().iter().rev();
        pending.extend(inner.map(|field| (top, field, format!("{wire}."), format!("{path}."))));
        let constant = match &input.source {
            Source::Reference(reference) => &reference.constant,
            Source::Secret { constant, .. } => constant,
            Source::Literal | Source::Name => continue,
        };
        let settings = subject.field(&wire);
        let is_resent = input.reference().is_none()
            && (input.update.is_some() || matches!(top.route(), Some(Route::Body(_))));
        found.push(Dependency {
            guard_suffix: settings.guard_suffix.clone(),
            by: settings.refers_by.clone(),
            applied: is_resent.then(|| naming::field(&format!("applied_{path}"))),
            refreshes: settings.refreshes == Some(true),
            lends_credentials: settings.lends_credentials == Some(true),
            constant: constant.clone(),
            target: bindings.resource.get(&wire).map(|binding| target(&binding.target)),
            filter: false,
            path,
            required: top.required && input.required,
            mutable: actions::is_followed(subject, top),
            guard: settings.guard.unwrap_or(input.reference().is_some()),
            parent: subject.is_parent(&wire),
            wire,
        });
    }
    found.sort_by_key(|dependency| {
        bindings.resource.get_index_of(&dependency.wire).unwrap_or(usize::MAX)
    });
    found.extend(filters.iter().filter_map(|filter| {
        Some(Dependency {
            constant: filter.reference.as_ref()?.constant.clone(),
            target: Some(target(&bindings.filter.get(&filter.wire)?.target)),
            filter: true,
            path: filter.name.to_string(),
            wire: filter.wire.clone(),
            required: filter.test == FilterTest::Parent,
            mutable: false,
            guard: false,
            guard_suffix: None,
            by: filter.reference.as_ref()?.by.clone(),
            applied: None,
            refreshes: false,
            lends_credentials: false,
            parent: filter.test == FilterTest::Parent,
        })
    }));
    found
}

/// A service's default states hold only for the resources that have the field.
fn states(subject: &Subject<'_>, outputs: &[Output]) -> Option<States> {
    let states = subject.settings.states.clone();
    let is_text = |field: &String| {
        let schema = corrections::lookup(&subject.resource.response, field);
        schema.is_some_and(|it| it.ty == Type::String) && Output::along(outputs, field).is_some()
    };
    Some(States {
        field: states.field.filter(|field| is_text(field) && !subject.is_dropped(field))?,
        ready: states.ready.unwrap_or_default(),
        busy: states.busy.unwrap_or_default(),
        failed: states.failed.unwrap_or_default(),
        deleting: states.deleting.unwrap_or_default(),
        gone: states.gone.unwrap_or_default(),
    })
}
