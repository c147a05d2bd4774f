//! Finds stated operations that would call the wrong thing, or that do not add up to a resource.

mod addresses;
mod messages;

use super::Checker;
use crate::naming;
use crate::problem::quoted;
use crate::stages::config::{
    Encoding, Holder, Job, KindSettings, Method, OperationSettings, Place, Role,
};
use crate::stages::model::kind::Output;
use crate::stages::model::kind::{Operation, Operations};

const LIST_FIELDS: &str = "list the API's fields in `api.fields.create`, `.update` and `.response`";

impl Checker<'_> {
    pub(super) fn operations(&mut self, settings: &KindSettings) {
        let Some(operations) = &self.kind.collection.stated else { return };
        let Operations { create, read, list, update, delete } = operations;
        for (role, operation) in Role::ALL.into_iter().zip([create, read, list, update, delete]) {
            let Some(operation) = operation else { continue };
            self.address(role, operation, operations);
            self.query(role, operation);
            self.encoding(role, operation);
            self.headers(role, operation);
            self.body(role, operation);
            if let Some(path) = &operation.defaults {
                self.path(&["operations", role.key(), "defaults"], path, "id");
            }
            if let Some(table) = settings.operations.table(role) {
                self.table(role, table, operations);
            }
        }
        self.spellings(operations);
        self.shape(operations);
        self.idle_settings(settings, operations);
        self.left_out(settings);
        if let Some(job) = operations.job() {
            self.job(job, operations);
        }
    }

    /// Whether the operations, taken together, can keep a resource as a spec asks.
    fn shape(&mut self, operations: &Operations) {
        let (kind, name) = (self.kind, self.kind.name());
        // An update that was only inferred may go unused.
        let is_stated = self.subject.user.operations.table(Role::Update).is_some()
            || operations.create.is_none();
        let mut lacks = |message: String, help: &str| self.report(&["operations"], message, help);
        if operations.read.is_none() && operations.list.is_none() {
            lacks(format!("nothing shows any {name}"), "state a `read` or a `list`");
        }
        if operations.create.is_none() && !operations.is_singleton() {
            let help = "state a `create`. Only a singleton, whose read has no `{id}`, can do \
                        without. To change the operations of a described resource, name it in `resource`";
            return lacks(format!("nothing creates any {name}"), help);
        }
        if kind.collection.read_listed && (operations.read.is_none() || operations.list.is_none()) {
            lacks("`api.read-listed` has no effect".to_owned(), "it needs a `read` and a `list`");
        }
        if operations.create.is_none() && operations.update.is_none() {
            return lacks(format!("nothing changes any {name}"), "state an `update` or a `create`");
        }
        let has_body = kind.updated_in_body().next().is_some();
        if is_stated && operations.update.is_some() && !has_body && kind.withheld.is_empty() {
            let message = "the update takes no field that replies show".to_owned();
            lacks(message, &format!("{LIST_FIELDS}, or say `update = false`"));
        }
        if kind.inputs.is_empty() {
            lacks(format!("the spec of {name} would be empty"), LIST_FIELDS);
        }
        if kind.is_singleton() && kind.input(&kind.collection.id_field).is_some() {
            let message = format!("`{}` would hold the singleton's path", kind.collection.id_field);
            lacks(message, "give `api.id-field` a name that the API does not use");
        }
    }

    /// Finds what the user has listed, and these operations would leave out.
    fn left_out(&mut self, settings: &KindSettings) {
        let (kind, subject) = (self.kind, self.subject);
        let updated = settings.api.fields.iter().flat_map(|it| it.update.iter().flatten());
        for wire in updated.filter(|wire| subject.writable.contains_key(*wire)) {
            if kind.input(wire).is_none()
                && subject.echo(wire).is_none()
                && !subject.is_dropped(wire)
            {
                let help = "no create takes it, and an update sends only what replies show; add \
                            it to `api.fields.response`";
                let message = format!("`{wire}` would never be sent");
                self.report(&["api", "fields", "update", wire], message, help);
            }
        }
        let filtered: Vec<_> = kind.filters.iter().filter_map(|it| it.reference.as_ref()).collect();
        for asked in settings.import_dependencies.iter().filter(|_| !kind.has_list()) {
            if !filtered.iter().any(|to| naming::is_spelling_of(&asked.kind, &to.kind)) {
                let message = format!("an import cannot filter by {}", asked.kind);
                let help = "with no list, a filter has only the ID and the parents";
                self.report(&["import-dependencies", &asked.to_string()], message, help);
            }
        }
    }

    /// Finds `api` settings for an operation that the kind lacks.
    fn idle_settings(&mut self, settings: &KindSettings, operations: &Operations) {
        let api = &settings.api;
        if api.update == Some(false) && settings.operations.table(Role::Update).is_some() {
            let message = "`api.update = false` contradicts the stated update".to_owned();
            return self.report(&["api", "update"], message, "take one of them out");
        }
        let fields = api.fields.clone().unwrap_or_default();
        let has_any = |fields: &Option<Vec<String>>| fields.iter().flatten().next().is_some();
        for (keys, is_set, role, operation) in [
            (&["api", "paging"][..], api.paging.is_some(), Role::List, &operations.list),
            (&["api", "paging-end"], api.paging_end.is_some(), Role::List, &operations.list),
            (
                &["api", "fields", "create"],
                has_any(&fields.create),
                Role::Create,
                &operations.create,
            ),
            (
                &["api", "fields", "update"],
                has_any(&fields.update),
                Role::Update,
                &operations.update,
            ),
        ] {
            // `shape` reports a create that cannot be done without.
            let is_optional = role != Role::Create || operations.is_singleton();
            if is_set && operation.is_none() && is_optional {
                let message = format!("`{}` has no effect with no {}", keys.join("."), role.key());
                let help = format!("state `operations.{}`, or take this out", role.key());
                self.report(keys, message, &help);
            }
        }
    }

    /// Whether each setting of an operation means something for it.
    fn table(&mut self, role: Role, table: &OperationSettings, operations: &Operations) {
        let verbs: &[Method] = match role {
            Role::Create => &[Method::Post, Method::Put, Method::Get],
            Role::Read | Role::List => &[Method::Get],
            Role::Update => &[Method::Put, Method::Patch, Method::Post],
            Role::Delete => &[Method::Delete, Method::Post, Method::Put, Method::Get],
        };
        if let Some(verb) = table.verb.filter(|verb| !verbs.contains(verb)) {
            let help = format!("choose {}", quoted(verbs.iter().map(Method::to_string), "or"));
            let message = format!("the {} cannot be a {verb}", role.key());
            self.report(&["operations", role.key(), "verb"], message, &help);
        }
        let collection = &self.kind.collection;
        let has_fields =
            role == Role::Create || (role == Role::Update && collection.json_patch.is_none());
        let has_result = matches!(role, Role::Read | Role::List)
            || (role == Role::Create && table.job.is_none());
        let is_by_id =
            |place: &Option<_>| matches!(place, Some(Place { holder: Holder::ById, .. }));
        for (key, is_set, applies, because) in [
            (
                "request",
                table.request.is_some(),
                has_fields && collection.object_type.is_none(),
                "only a create or an update sends fields, and a JSON patch or a Kubernetes-style \
                 object has a form of its own",
            ),
            (
                "reply",
                table.reply.is_some(),
                has_result,
                "only the replies to a read, a list and a create with no job are taken for resources",
            ),
            (
                "encoding",
                table.encoding.is_some(),
                matches!(role, Role::Create | Role::Update),
                "only a create or an update sends fields",
            ),
            (
                "id-in-body",
                table.id_in_body.is_some(),
                role == Role::Create && operations.create.as_ref().is_some_and(Operation::has_id),
                "it is for a create whose path has `{id}`",
            ),
            ("request", is_by_id(&table.request), false, "only a listing can have `{}`"),
            ("reply", is_by_id(&table.reply), role == Role::List, "only a listing can have `{}`"),
            (
                "missing",
                table.missing.is_some(),
                matches!(role, Role::List | Role::Delete)
                    || (role == Role::Read && operations.list.is_none()),
                "it is for a list, a delete, or a read with no list beside it",
            ),
            (
                "request",
                table.request.is_some(),
                table.body.is_none(),
                "`body` is all that is sent",
            ),
            (
                "defaults",
                table.defaults.is_some(),
                role == Role::Update && operations.read.is_some(),
                "it is for an update that has a read beside it",
            ),
            (
                "job",
                table.job.is_some(),
                role == Role::Create,
                "only a create's job is followed; after an update or a delete, the resource is \
                 read until it shows the change",
            ),
        ] {
            if is_set && !applies {
                let message = format!("this `{key}` has no effect on the {}", role.key());
                self.report(&["operations", role.key(), key], message, because);
            }
        }
    }

    /// A form has keys and values, and no room for another sort of body.
    fn encoding(&mut self, role: Role, operation: &Operation) {
        let api = &self.kind.collection;
        let is_patch = role == Role::Update && (api.json_patch.is_some() || api.merge_patch);
        let is_list =
            operation.request.outer.is_empty() && operation.request.holder != Holder::Itself;
        if operation.encoding != Encoding::Json && (is_patch || is_list) {
            let message = format!("this {} cannot be a form", role.key());
            let help = "a patch and a bare list are JSON; say `encoding = \"json\"`";
            self.report(&["operations", role.key(), "encoding"], message, help);
        }
    }

    fn job(&mut self, job: &Job, operations: &Operations) {
        let keys = |key| ["operations", "create", "job", key];
        if self.path(&keys("path"), &job.path, "job") && !job.path.contains("{job}") {
            let message = "this path has no `{job}`".to_owned();
            self.report(&keys("path"), message, "mark where the job's ID goes");
        }
        if self.kind.collection.parents.iter().any(|parent| parent == "job") {
            let message = "`{job}` is both the job's ID and a parent's".to_owned();
            self.report(&keys("path"), message, "give the parent's parameter another name");
        }
        if job.done.is_empty() {
            self.report(&keys("done"), "no job would ever be done".to_owned(), "list a state");
        }
        if let Some(state) = job.failed.iter().find(|state| job.done.contains(state)) {
            let message = format!("the state `{state}` is listed twice");
            self.report(&keys("failed"), message, "keep it in one list");
        }
        if job.reply.holder == Holder::ById {
            let message = "a job's reply is no listing".to_owned();
            self.report(&keys("reply"), message, "only a listing can have `{}`");
        }
        let fields = [
            ("id", Some(&job.id)),
            ("state", Some(&job.state)),
            ("resource-id", job.resource_id.as_ref()),
            ("error", job.error.as_ref()),
        ];
        let fields = Vec::from_iter(fields.into_iter().filter_map(|(key, it)| Some((key, it?))));
        for (index, &(key, field)) in fields.iter().enumerate() {
            // The ID is in another reply than the rest.
            let overlaps =
                |other: &str| field.split('.').zip(other.split('.')).all(|(a, b)| a == b);
            if let Some((other, _)) = fields[..index].iter().skip(1).find(|it| overlaps(it.1)) {
                let message = format!("`{field}` cannot hold both the `{other}` and the `{key}`");
                self.report(&keys(key), message, "name a field of its own, or leave this out");
            }
            let is_keys = |place: Place| place.holder == Holder::Itself;
            if !Place::try_from(field.clone()).is_ok_and(is_keys) || field.is_empty() {
                let help = "write a key, or several with dots between them";
                self.report(&keys(key), format!("`{field}` is no field of a job"), help);
            }
        }
        if job.resource_id.is_some() && operations.is_singleton() {
            let message = "a singleton has no ID for a job to name".to_owned();
            self.report(&keys("resource-id"), message, "leave this out");
        }
        if job.resource_id.is_none() && !self.kind.finds_lost_creates() {
            let help = "with no list, name the job's field that holds its ID in `resource-id`";
            self.report(
                &keys("resource-id"),
                "the new resource could not be found".to_owned(),
                help,
            );
        }
        let is_read = |key: &str| self.kind.secrecy.always.iter().any(|(own, _)| own == key);
        let kept = Output::kept(&self.kind.outputs).into_iter();
        for (way, _) in kept.filter(|(_, key)| !is_read(key)).collect::<Vec<_>>() {
            let path = way.iter().map(|it| it.wire.as_str()).collect::<Vec<_>>().join(".");
            let help = "a secret that is shown once would be lost with the job's reply";
            let message = "a kind with a job cannot have an `output-key`".to_owned();
            self.report(&["fields", &path, "output-key"], message, help);
        }
    }
}
