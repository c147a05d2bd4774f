//! Says what is taken for granted about a kind that nothing describes.

use super::slots;
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::Verb;
use crate::stages::model::kind::Source;
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::resource::Subject;
use crate::stages::model::{Kind, Level, Notice, Report};

/// Notes each assumption that no setting has replaced.
pub fn mention_assumptions(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    kind: &Kind,
    report: &mut Report,
) {
    if kind.client_crate.is_some() {
        let text = format!(
            "its calls are yours to write, in src/kinds/{}/client.rs. Until then its objects say which call is not implemented",
            naming::snake(kind.name())
        );
        report.note(kind.name(), text);
    }
    assumptions(subject).into_iter().for_each(|text| report.note(kind.name(), text));
    for input in kind.inputs.iter().filter(|it| kind.custom && it.source == Source::Literal) {
        let (words, is_id) = slots::stem(&input.wire);
        if subject.is_parent(&input.wire) {
            let text = format!(
                "`{0}` in its path takes an ID as it is; `--required-dependency <Kind>={0}` makes it a reference",
                input.wire
            );
            report.note(kind.name(), text);
        } else if let Some(target) =
            directory.resolve(&words.concat(), &subject.identity.client).filter(|_| is_id)
        {
            let text = format!(
                "`{}` takes an ID as it is; `--optional-dependency {}` makes it a reference",
                input.wire, target.kind
            );
            report.note(kind.name(), text);
        }
    }
    if subject.user.custom
        && let Some(text) = doubt(subject, directory)
    {
        let kind = Some(kind.name().to_owned());
        report.notices.push(Notice { level: Level::Warning, kind, text });
    }
}

/// Each assumption, with the setting that replaces it.
pub fn assumptions(subject: &Subject<'_>) -> Vec<String> {
    let (user, resource, service) = (subject.user, &subject.resource, subject.service);
    if !user.is_custom() {
        return Vec::new();
    }
    let wrapped = |key: &Option<String>| {
        key.as_ref().map_or_else(|| "in no envelope".to_owned(), |key| format!("under `{key}`"))
    };
    let update = match &resource.update {
        None => "it cannot be updated".to_owned(),
        Some(update) if update.json_patch.is_some() => "an update is a JSON patch".to_owned(),
        Some(update) if update.verb == Verb::Patch => "an update is a PATCH".to_owned(),
        Some(_) => "an update is a PUT of the fields that changed".to_owned(),
    };
    let is_open = |name: &&str| {
        resource.response.contains_key(*name)
            && !subject.is_dropped(name)
            && user.fields.get(*name).is_none_or(|it| it.ty.is_none())
    };
    let usual: Vec<_> = [subject.name_field(), "description"].into_iter().filter(is_open).collect();
    let is_new_id = |name: &&String| {
        !user.fields.contains_key(*name)
            && subject.field(name).refers_to.as_ref().is_some_and(|it| !it.is_empty())
    };
    let fields =
        usual.into_iter().chain(resource.response.keys().filter(is_new_id).map(String::as_str));
    let fields = quoted(fields, "and");
    let (api, has_calls) = (&user.api, user.custom && user.operations.is_empty());
    let has_states =
        subject.settings.states.field.as_ref().is_some_and(|it| resource.response.contains_key(it));
    let id = resource.id_field.as_deref().unwrap_or_default();
    [
        (
            has_calls && !service.types.is_empty(),
            format!(
                "Keystone's catalog lists its service as {}, and its path there is `{}`",
                quoted(&service.types, "or"),
                resource.path
            ),
            "`client` and `resource` change",
        ),
        (
            has_calls && api.envelope.is_none(),
            format!("one resource is {}", wrapped(&resource.envelope)),
            "`api.envelope` changes",
        ),
        (
            has_calls && api.list_key.is_none(),
            format!("a listing is {}", wrapped(&resource.list_key)),
            "`api.list-key` changes",
        ),
        (
            has_calls && api.update.is_none() && api.update_verb.is_none(),
            update,
            "`api.update` and `api.update-verb` change",
        ),
        (
            has_calls && api.microversion.is_none() && resource.microversion.is_some(),
            format!(
                "it is called at the microversion {}",
                resource.microversion.as_deref().unwrap_or_default()
            ),
            "`api.microversion` changes",
        ),
        (api.id_field.is_none(), format!("its `{id}` identifies it"), "`api.id-field` changes"),
        (!fields.is_empty(), format!("it has {fields}"), "`--example` or `fields` changes"),
        (!has_states, "it is available once it exists".to_owned(), "`states` changes"),
    ]
    .into_iter()
    .filter(|(is_assumed, ..)| *is_assumed)
    .map(|(_, text, setting)| format!("assumed: {text}; {setting} that"))
    .collect()
}

/// A sign that the kind is a mistake.
fn doubt(subject: &Subject<'_>, directory: &Directory<'_>) -> Option<String> {
    let service = subject.service;
    // A custom kind may well be older than one that the catalog has gained.
    if let Some(entry) = service.entry(&subject.identity.resource).filter(|it| !it.came_later()) {
        return Some(format!("without `custom`, this path is the known kind {}", entry.kind));
    }
    let irregular = service
        .habits()
        .and_then(|it| it.irregular.get(&subject.relative(&subject.identity.resource)));
    if let Some(why) = irregular.filter(|_| subject.user.operations.is_empty()) {
        return Some(format!(
            "this cannot work as it stands: {why}. State its `operations`, or replace its calls in hooks"
        ));
    }
    let is_unknown = service.habits().is_none() && service.types == [service.name.as_str()];
    let others = directory.catalog.services().iter().filter(|it| it.name != service.name);
    let mut names = others.flat_map(|other| other.names()).filter(|_| is_unknown);
    let near = names.find(|name| {
        strsim::damerau_levenshtein(&name.to_lowercase(), &service.name) <= 2 && name.len() > 4
    })?;
    Some(format!(
        "`{}` is taken for a service of its own, though it is close to `{near}`",
        service.name
    ))
}
