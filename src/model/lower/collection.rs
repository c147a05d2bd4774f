//! Decides how a kind's API is called.

use super::{how_to_set, operations};
use crate::problem::quoted;
use crate::stages::api::{Type, Verb};
use crate::stages::config::Paging;
use crate::stages::model::Report;
use crate::stages::model::kind::{Collection, Input, Quirks, Route, Source};
use crate::stages::model::resource::Subject;

/// All but `path_fields` and `adoption_lists`, which follow from the spec.
pub fn decide(subject: &Subject<'_>, report: &mut Report) -> Collection {
    let (resource, service, api) = (&subject.resource, subject.service, &subject.settings.api);
    let relative = |path: &str| subject.relative(path);
    if resource.id_field.is_none() {
        let problem = subject.problem(
            &[],
            format!("the description does not show what identifies each {}", subject.kind()),
        );
        let plain = resource
            .response
            .iter()
            .filter(|(_, field)| matches!(field.ty, Type::String | Type::Integer));
        let names = quoted(plain.map(|(name, _)| name), "and");
        let help = match names.is_empty() {
            true => how_to_set(subject, "api.fields.response"),
            false => format!("{}; replies have {names}", how_to_set(subject, "api.id-field")),
        };
        report.problems.push(problem.help(help));
    }
    let repeats = api.update_repeats.iter().flatten();
    let echo = |field: &str| {
        subject
            .echo(field)
            .filter(|echo| !echo.in_list && (echo.inner.is_some() || echo.outer != field))
    };
    let usual = Collection {
        client: service.name.clone(),
        project: service.project.clone(),
        service_types: service.types.clone(),
        service_version: service.version.clone(),
        path: relative(&resource.path),
        item_path: relative(&resource.item_path),
        list_path: relative(resource.list_path.as_ref().unwrap_or(&resource.path)),
        parents: subject.parents.clone(),
        envelope: resource.envelope.clone(),
        bare_requests: api.bare_requests == Some(true) && resource.envelope.is_some(),
        object_type: resource.clues.object_type.clone(),
        path_fields: Vec::new(),
        merge_patch: api.merge_patch == Some(true),
        list_key: resource.list_key.clone(),
        list_by_id: api.list_by_id == Some(true),
        list_item_envelope: resource.list_item_envelope.clone(),
        id_field: resource.id_field.clone().unwrap_or_else(|| "id".to_owned()),
        create_verb: resource.create.verb,
        create_in_list: api.create_in_list == Some(true),
        beside_envelope: api.beside_envelope.clone().unwrap_or_default(),
        read_after_create: api.read_after_create == Some(true),
        read_by_list: api.read_by_list == Some(true),
        list_query: api.list_query.clone().into_iter().flatten().collect(),
        read_listed: api.read_listed == Some(true),
        update_repeats: repeats.clone().filter(|field| echo(field).is_none()).cloned().collect(),
        update_echoes: repeats
            .filter_map(|field| Some((field.clone(), echo(field)?.to_string())))
            .collect(),
        adoptable_by: api.adoptable_by.clone(),
        adoption_lists: Vec::new(),
        update_verb: resource.update.as_ref().map_or(Verb::Put, |update| update.verb),
        json_patch: resource.update.as_ref().and_then(|update| update.json_patch.clone()),
        microversion: resource.microversion.clone(),
        paging: api.paging.clone().unwrap_or(Paging::Marker),
        cascades_to: api.cascades_to.clone().unwrap_or_default(),
        project_field: subject.project_field().map(str::to_owned),
        quirks: Default::default(),
        stated: None,
    };
    let mut quirks = Quirks::new(api, service);
    // The end that was inferred goes with the paging that was.
    if subject.user.api.paging.is_some() {
        quirks.paging_end.clone_from(&subject.user.api.paging_end);
    }
    Collection { stated: operations::stated(subject, &usual), quirks, ..usual }
}

/// Of the fields that every update repeats, takes those from the spec that a read lacks or may mask.
pub fn resend(subject: &Subject<'_>, inputs: &[Input], collection: &mut Collection) {
    let is_stated = !subject.is_inferred() || subject.user.api.update_repeats.is_some();
    let resends = &mut collection.quirks.update_resends;
    collection.update_repeats.retain(|field| {
        let is_it = |input: &&Input| match input.route() {
            Some(Route::Body(name)) => name == field,
            _ => input.wire == *field && input.is_sent(),
        };
        let is_secret = |input: &Input| matches!(input.source, Source::Secret { .. });
        let is_unshown = |input: &&Input| match is_stated {
            true => subject.echo(&input.wire).is_none() && !has_plainly(subject, field),
            false => input.echo.is_none() || input.flattened().into_iter().any(is_secret),
        };
        let input = inputs.iter().find(is_it).filter(is_unshown);
        resends.extend(input.map(|input| (field.clone(), input.name.to_string())));
        input.is_none()
    });
}

/// Whether replies have `field`, and it is no secret.
fn has_plainly(subject: &Subject<'_>, field: &str) -> bool {
    let shown = subject.resource.response.get(field);
    shown.is_some_and(|it| !it.write_only && !subject.is_secret(field, it))
}
