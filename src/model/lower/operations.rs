//! Lays the stated operations over those that the description gives.

use crate::naming;
use crate::stages::config::{Holder, Job, Method, OperationSettings, Paging, Role, Stated};
use crate::stages::model::Report;
use crate::stages::model::kind::{Collection, Kind, Operation, Operations, Source};
use crate::stages::model::resource::Subject;

/// The kind's operations, if any is stated.
pub fn stated(subject: &Subject<'_>, collection: &Collection) -> Option<Operations> {
    let settings = Some(&subject.settings.operations).filter(|it| !it.is_empty())?;
    let decide = |role, usual: Option<Operation>| match settings.get(role) {
        None => usual,
        Some(Stated::Absent) => None,
        Some(Stated::Present(table)) => Some(laid_over(subject, role, table, usual?)),
    };
    // A read that is stated exists, whatever the description says.
    let read_by_list = collection.read_by_list && settings.table(Role::Read).is_none();
    let mut usual = Collection { read_by_list, ..collection.clone() }.usual_operations();
    if let Some(create) = &mut usual.create
        && let Some(verb) = settings.table(Role::Create).and_then(|table| table.verb)
    {
        let on_item = verb == Method::Put;
        create.path.clone_from(if on_item { &collection.item_path } else { &collection.path });
    }
    Some(Operations {
        create: decide(Role::Create, usual.create),
        read: decide(Role::Read, usual.read),
        list: decide(Role::List, usual.list),
        update: decide(Role::Update, usual.update).filter(|_| subject.resource.update.is_some()),
        delete: decide(Role::Delete, usual.delete),
    })
}

/// Tells the user what the controller cannot do with these operations, or takes for granted.
pub fn mention_limits(subject: &Subject<'_>, kind: &Kind, report: &mut Report) {
    let Some(operations) = &kind.collection.stated else { return };
    // The catalog's kinds have their limits in their docs.
    let is_the_catalogs = !subject.is_inferred() && subject.user.operations.is_empty();
    let mut note = |text: &str| report.note(subject.kind(), text.to_owned());
    if !kind.finds_lost_creates() && !is_the_catalogs {
        note(
            "with no list and no ID in the create, a create whose reply is lost cannot be found \
             again; its object then says so, and sends no other",
        );
    }
    let last_segment = operations.read.as_ref().and_then(|read| read.path.rsplit('/').next());
    if let Some(name) = last_segment.and_then(|it| naming::parameters(it).last())
        && subject.user.operations.path(Role::Read).is_some()
        && operations.is_singleton()
        && kind.input(name).is_some_and(|input| matches!(input.source, Source::Literal))
    {
        note(&format!(
            "it is taken to be a singleton, and `{{{name}}}` to be a parent that the spec gives; if \
             that is its own ID, write `{{id}}`"
        ));
    }
    if operations.delete.is_none() && !is_the_catalogs {
        note("with no delete, deleting an object leaves its resource as it is");
    }
    let is_guess = subject.settings.api.paging.is_none() && subject.is_inferred();
    if operations.list.is_some() && is_guess && kind.collection.paging == Paging::Marker {
        note(
            "a listing is taken to be whole unless it has a link in `next` or `links`; the \
             setting `api.paging` changes that",
        );
    }
}

fn laid_over(
    subject: &Subject<'_>,
    role: Role,
    table: &OperationSettings,
    usual: Operation,
) -> Operation {
    let OperationSettings {
        verb,
        path,
        query,
        headers,
        body,
        request,
        encoding,
        id_in_body,
        reply,
        missing,
        defaults,
        job,
    } = table.clone();
    let mut reply = reply.unwrap_or(usual.reply);
    if role == Role::List && reply.holder == Holder::Itself {
        reply.holder = Holder::List;
    }
    Operation {
        method: verb.unwrap_or(usual.method),
        path: path.map_or(usual.path, |path| subject.relative(&path)),
        query: query.map_or(usual.query, Vec::from_iter),
        headers: headers.map_or(usual.headers, Vec::from_iter),
        body,
        request: request.unwrap_or(usual.request),
        encoding: encoding.unwrap_or_default(),
        id_in_body: id_in_body == Some(true),
        reply,
        missing,
        defaults: defaults.map(|path| subject.relative(&path)),
        job: job.map(|job| Job { path: subject.relative(&job.path), ..job }),
    }
}
