//! Decides how resources are searched for: the import filter and the adoption key.

use super::names::{self, Holds, Names};
use super::references::{Binding, Bindings};
use super::{docs, types};
use crate::stages::config::{FilterMode, Layout, Role, Stated};
use crate::stages::model::TAGS;
use crate::stages::model::kind::shape::{Name, Shape};
use crate::stages::model::kind::{
    Criterion, Filter, FilterTest, Input, Reference, Send, Source, TagRule,
};
use crate::stages::model::resource::Subject;

/// Each tag filter, and its name in the CRD.
const TAG_FILTERS: [(TagRule, &str); 4] = [
    (TagRule::All, "tags"),
    (TagRule::Any, "tagsAny"),
    (TagRule::NotAll, "notTags"),
    (TagRule::NotAny, "notTagsAny"),
];

/// The fields of `spec.import.filter`: plain values, then references, then tags.
pub fn decide(
    subject: &Subject<'_>,
    bindings: &Bindings,
    inputs: &[Input],
    names: &mut Names,
) -> Vec<Filter> {
    if subject.settings.layout == Some(Layout::Bare) {
        return Vec::new();
    }
    let mut filters: Vec<_> = inputs.iter().filter_map(|input| value(subject, input)).collect();
    for (wire, schema) in &subject.resource.response {
        let asked_for = subject.field(wire).filter.is_some_and(|mode| mode != FilterMode::None);
        let is_value = !subject.writable.contains_key(wire) && !bindings.filter.contains_key(wire);
        let shape = types::plain(schema);
        if let Some(criterion) =
            criterion(subject, wire).filter(|_| asked_for && is_value && shape.is_scalar())
        {
            let rename = subject.field(wire).rename.as_deref();
            let name = rename.map_or_else(|| names::in_spec(wire, Holds::Value), Name::parse);
            let test = FilterTest::Equals(criterion);
            filters.push(Filter {
                wire: wire.clone(),
                doc: docs::filter(&name, &test, None),
                name,
                shape,
                reference: None,
                test,
            });
        }
    }
    for (wire, binding) in &bindings.filter {
        filters.extend(reference(subject, wire, binding, names));
    }
    let has_tags = |input: &&Input| {
        let is_usual = !subject.is_inferred()
            || (matches!(input.shape.leaf(), Shape::String(_)) && input.source == Source::Literal);
        input.wire == TAGS
            && input.shape.is_list()
            && is_usual
            && input.echo.as_ref().is_some_and(|echo| echo.inner.is_none())
    };
    if let Some(input) = inputs
        .iter()
        .find(has_tags)
        .filter(|_| subject.field(TAGS).filter != Some(FilterMode::None))
    {
        // Only "has all" goes to the server: Neutron answers 500 when it meets the others.
        let narrows = subject.field(TAGS).filter != Some(FilterMode::Client)
            && subject.resource.filters.contains_key(TAGS);
        filters.extend(TAG_FILTERS.map(|(rule, name)| {
            let server = rule == TagRule::All && narrows;
            let (name, test) = (Name::parse(name), FilterTest::Tags { rule, server });
            let doc = docs::filter(&name, &test, None);
            Filter {
                wire: TAGS.to_owned(),
                name,
                doc,
                shape: input.shape.clone(),
                reference: None,
                test,
            }
        }));
    }
    if subject.settings.operations.get(Role::List) == Some(&Stated::Absent) {
        // Only the read can find a resource, and its path takes nothing else.
        let id = subject.resource.id_field.as_ref().filter(|_| !subject.is_singleton());
        filters.retain(|filter| filter.test == FilterTest::Parent || Some(&filter.wire) == id);
    }
    filters
}

/// The inputs that tell a resource from its lookalikes.
///
/// Unless a setting lists them, they are the name and whatever else a create fixes for good: the
/// references, and for a kind without a name its required values too.
pub fn adoption_key(subject: &Subject<'_>, inputs: &[Input]) -> Vec<(String, Criterion)> {
    let nameless = !inputs.iter().any(|input| input.wire == subject.name_field());
    let telling =
        [Some(subject.name_field()), subject.project_field(), subject.resource.id_field.as_deref()];
    let is_part = |input: &&Input| match &subject.settings.adoption_key {
        _ if telling.contains(&Some(&input.wire)) => true,
        Some(listed) => listed.contains(&input.wire),
        None if input.reference().is_some() => input.update.is_none(),
        None => nameless && input.required,
    };
    let is_searchable = |input: &&Input| {
        let secret = matches!(input.source, Source::Secret { .. });
        input.create != Send::Never
            && input.shape.is_scalar()
            && !secret
            && !subject.is_parent(&input.wire)
    };
    let parts = inputs.iter().filter(is_part).filter(is_searchable);
    parts.filter_map(|input| Some((input.wire.clone(), criterion(subject, &input.wire)?))).collect()
}

/// The CRD's names of the lists in the adoption key. A later step may fill them, so they cannot
/// help to find what a create has made.
pub fn adoption_lists(subject: &Subject<'_>, inputs: &[Input]) -> Vec<String> {
    let is_listed = |input: &&Input| {
        subject.settings.adoption_key.iter().flatten().any(|wire| *wire == input.wire)
    };
    let is_shown =
        |input: &&Input| input.is_crd_list() && input.echo.is_some() && !input.resolves();
    inputs.iter().filter(is_listed).filter(is_shown).map(|input| input.name.to_string()).collect()
}

fn value(subject: &Subject<'_>, input: &Input) -> Option<Filter> {
    if subject.is_parent(&input.wire) && input.source == Source::Literal {
        let (name, test) = (input.name.clone(), FilterTest::Parent);
        return Some(Filter {
            wire: input.wire.clone(),
            doc: docs::filter(&name, &test, None),
            name,
            shape: input.shape.clone(),
            reference: None,
            test,
        });
    }
    if !matches!(input.source, Source::Literal | Source::Name) || !input.shape.is_scalar() {
        return None;
    }
    let criterion = criterion(subject, &input.wire)?;
    let offered = match subject.field(&input.wire).filter {
        Some(mode) => mode != FilterMode::None,
        None => {
            subject.resource.filters.contains_key(&input.wire)
                || (subject.is_inferred()
                    && input.required
                    && !subject.writable.contains_key(subject.name_field()))
                || [subject.name_field(), "description"].contains(&input.wire.as_str())
        }
    };
    let test = FilterTest::Equals(criterion);
    offered.then(|| Filter {
        wire: input.wire.clone(),
        name: input.name.clone(),
        doc: docs::filter(&input.name, &test, None),
        shape: input.shape.clone(),
        reference: None,
        test,
    })
}

fn reference(
    subject: &Subject<'_>,
    wire: &str,
    binding: &Binding,
    names: &mut Names,
) -> Option<Filter> {
    let test = if subject.is_parent(wire) {
        FilterTest::Parent
    } else {
        FilterTest::Equals(criterion(subject, wire)?)
    };
    let name = match &subject.field(wire).rename {
        Some(name) => Name::parse(name),
        None => names::of_reference(subject, wire, &binding.target, false),
    };
    let reference = Reference {
        constant: names.constant(&format!("filter.{name}")),
        kind: binding.target.kind.clone(),
        wanted: binding.wanted,
        by: subject.field(wire).refers_by.clone(),
        owns: None,
        test_object: subject.field(wire).test_object.clone(),
        test_needs: Vec::new(),
    };
    let doc = docs::filter(&name, &test, Some(&reference.kind));
    Some(Filter {
        wire: wire.to_owned(),
        name,
        doc,
        shape: types::object_name(),
        reference: Some(reference),
        test,
    })
}

fn criterion(subject: &Subject<'_>, wire: &str) -> Option<Criterion> {
    let settings = subject.field(wire);
    let parameter = settings.filter_parameter.as_deref().unwrap_or(wire);
    let on_server = match settings.filter {
        Some(FilterMode::Client) => false,
        Some(FilterMode::Server) => true,
        _ => {
            settings.filter_parameter.is_some() || subject.resource.filters.contains_key(parameter)
        }
    };
    Some(Criterion {
        parameter: on_server.then(|| parameter.to_owned()),
        field: subject.echo(wire)?,
    })
}
