//! Makes a resource of its calls, and states as operations whatever is not as a plain collection has it.

mod showing;

use super::{Draft, Topic, places};
use crate::naming;
use crate::problem::quoted;
use crate::stages::api::openapi::Outline;
use crate::stages::api::{Call, Calls, Request, Type, Verb};
use crate::stages::config::{Method, OperationSettings, Role, Stated};

impl Draft<'_> {
    pub(super) fn shape(&mut self, outline: &Outline, mut calls: Calls<Call>) {
        self.resource.path.clone_from(&outline.path);
        self.replies(outline, &calls);
        self.requests(outline, &mut calls);
        self.lift_replies();
        self.pick_id(outline, &calls);
        self.respellings();
        self.check_listing(outline, &mut calls);
        self.outcome(&calls);
        self.addresses(outline, &calls);
        self.parameters(&mut calls);
        self.oddities(&calls);
    }

    /// Changes what is stated of one operation.
    pub(super) fn state(&mut self, role: Role, change: impl FnOnce(&mut OperationSettings)) {
        let mut table = self.settings.operations.table(role).cloned().unwrap_or_default();
        change(&mut table);
        self.settings.operations.set(role, Stated::Present(Box::new(table)));
    }

    /// The dotted key of an operation's setting, as a topic.
    pub(super) fn about(role: Role, key: &str) -> Topic {
        Topic::Setting(format!("operations.{}.{key}", role.key()))
    }

    fn addresses(&mut self, outline: &Outline, calls: &Calls<Call>) {
        let is_singleton = outline.id_parameter.is_none();
        let on_item = calls.read.as_ref().or(calls.delete.as_ref());
        let item = on_item.map_or_else(|| format!("{}/{{id}}", outline.path), |it| it.path.clone());
        self.resource.item_path.clone_from(&item);
        if !item.starts_with(naming::without_format(&outline.path).trim_end_matches('/')) {
            let text = format!("what a create makes is taken to be at `{item}`");
            self.assume(Self::about(Role::Delete, "path"), text);
        }
        for role in Role::ALL {
            let Some(call) = calls.get(role) else {
                // No update needs no stating.
                if role != Role::Update {
                    self.settings.operations.set(role, Stated::Absent);
                }
                continue;
            };
            let (method, path) = match role {
                Role::Create if call.method == Method::Put && call.path == item => {
                    self.resource.create.verb = Verb::Put;
                    (Method::Put, &item)
                }
                Role::Create => (Method::Post, &outline.path),
                Role::List => {
                    self.resource.list_path =
                        Some(call.path.clone()).filter(|it| *it != outline.path);
                    continue;
                }
                Role::Read | Role::Update => (call.method, &item),
                Role::Delete => (Method::Delete, &item),
            };
            if call.method != method || call.path != *path || (is_singleton && role == Role::Read) {
                self.state(role, |it| {
                    it.verb = Some(call.method).filter(|it| *it != method);
                    it.path = Some(call.path.clone());
                });
            }
        }
        match &calls.create {
            Some(create) if outline.is_create_guessed => {
                let text = format!(
                    "`{} {}` is taken to make one that is not there yet",
                    create.method, create.path
                );
                self.assume(Self::about(Role::Create, "path"), text);
            }
            None if is_singleton => {
                let mut text =
                    "it is taken to be always there, so an object takes charge of it".to_owned();
                if let Some(delete) = &calls.delete {
                    text += &format!(
                        ", and deleting that object sends `{} {}`",
                        delete.method, delete.path
                    );
                }
                self.assume(Self::about(Role::Create, "verb"), text);
            }
            _ => {}
        }
    }

    /// What the document says of a call, and the controller does not follow.
    fn oddities(&mut self, calls: &Calls<Call>) {
        let is_all_elsewhere = calls.iter().all(|call| call.server.is_some());
        for role in Role::ALL {
            let Some(call) = calls.get(role) else { continue };
            let key = role.key();
            match &call.server {
                Some(server) if !is_all_elsewhere => {
                    let text = format!(
                        "its {key} has a server of its own, {}, and a kind calls only one",
                        quoted([server], "")
                    );
                    self.ask(Self::about(role, "path"), text);
                }
                Some(server) if role == Role::Delete => {
                    let text = format!(
                        "its calls have a server of their own, which the Secret's `endpoint` is taken to be: {}",
                        quoted([server], "")
                    );
                    self.assume(Self::about(role, "path"), text);
                }
                _ => {}
            }
            if call.is_default_reply
                && places::object(&call.reply).is_some() | matches!(call.reply.ty, Type::List(_))
            {
                let text =
                    format!("the `default` reply to its {key} is taken to be the successful one");
                self.assume(Self::about(role, "reply"), text);
            }
            let verb =
                naming::words(&call.summary).into_iter().next().map(|it| naming::singular(&it));
            let joins = verb.is_some_and(|verb| ["assign", "attach"].contains(&verb.as_str()));
            if role == Role::Create && joins && !call.has_id() {
                let text = "its create is described as joining two things, so it may need the ID of one that is there".to_owned();
                self.assume(Topic::CreateFields, text);
            }
            let is_usual = |it: &str| !it.contains("+json") || it.contains("patch+json");
            if let Request::Json { media_type, .. } = &call.request
                && !is_usual(media_type)
                && !self
                    .endpoint
                    .headers
                    .iter()
                    .any(|(name, _)| name.eq_ignore_ascii_case("content-type"))
            {
                let text = format!(
                    "its {key} is sent as `application/json`, though the document has only {}",
                    quoted([media_type], "")
                );
                self.assume(Topic::Header("Content-Type".to_owned()), text);
            }
        }
    }
}
