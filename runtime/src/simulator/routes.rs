//! Finds the operation that a request stands for.

use serde_json::Value;

use super::call::{Answer, Call, Reply};
use super::exchange::Exchange;
use super::resource::{Handler, Part, Resource};
use super::template::{self, Names};
use super::{jobs, lifecycle, listing, parts};
use crate::rest::form::Encoding;
use crate::rest::operation::Template;
use crate::rest::place::Place;
use crate::rest::{Action, ActionCall, ChangeList, Items, Operation};

/// One call that the simulator answers.
pub(super) struct Route {
    pub resource: &'static Resource,
    pub operation: Operation,
    /// The template of the whole path.
    path: String,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Own(Handler),
    Usual(Handler),
    Update,
    Tags(&'static str),
    Add(&'static str, &'static Items),
    Remove(&'static str, &'static Items),
    Changes(&'static str, &'static ChangeList),
    Act(&'static str, &'static Action, &'static ActionCall),
    Confirm(&'static Action),
    /// A listing of children whose kind is not simulated.
    NoChildren,
}

/// How well a route fits a request. The fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    literal_length: usize,
    is_own: bool,
    is_served: bool,
    /// How many parts of the query and the body bear it out.
    evidence: usize,
    is_no_view: bool,
    /// A kind's own create or delete goes before a call on an item, and that before an update.
    rank: u8,
}

impl Route {
    /// The routes of `resource`, whose paths all start with `root`.
    pub fn all(resource: &'static Resource, root: &str) -> Vec<Self> {
        let rooted = |path: String| match path.trim_matches('/') {
            "" | "." => root.to_owned(),
            path => format!("{root}/{path}"),
        };
        let route = |operation: Operation, role| Self {
            resource,
            operation,
            path: rooted(operation.path.to_string()),
            role,
        };
        let collection = &resource.collection;
        let calls = collection.calls();
        let defaults = calls.update.and_then(|it| it.defaults).zip(calls.read);
        let defaults = defaults.map(|(path, read)| Operation {
            path: Template::Whole(path),
            ..read
        });
        let usual: [(_, Handler); _] = [
            (calls.create, lifecycle::create),
            (calls.read, lifecycle::read),
            (calls.list, listing::list),
            (calls.delete, lifecycle::delete),
            (defaults, lifecycle::defaults),
            (calls.create_job().map(|job| job.poll), jobs::poll),
        ];
        let usual = usual.into_iter();
        let usual = usual.filter_map(|(call, handler)| Some(route(call?, Role::Usual(handler))));
        let own = resource.routes.iter();
        let own = own.map(|(call, handler)| route(*call, Role::Own(*handler)));
        let children = collection.children.iter();
        let children = children.map(|it| route(it.list, Role::NoChildren));
        let mut routes = Vec::from_iter(usual.chain(own).chain(children));
        routes.extend(calls.update.map(|it| route(it, Role::Update)));

        for (field, part) in &resource.parts {
            match part {
                Part::Tags => {
                    let item = collection.shorthand.item(collection.path).to_string();
                    routes.push(Self {
                        path: rooted(item) + "/tags",
                        ..route(Operation::put(""), Role::Tags(field))
                    });
                }
                Part::Items(items) => routes.extend([
                    route(items.add.operation, Role::Add(field, items)),
                    route(items.remove.operation, Role::Remove(field, items)),
                ]),
                Part::Changes(list) => {
                    routes.push(route(list.operation, Role::Changes(field, list)))
                }
                Part::Action(action) => {
                    let calls = action.calls.iter();
                    routes
                        .extend(calls.map(|it| route(it.operation, Role::Act(field, action, it))));
                    let confirm = action.confirm.iter();
                    routes
                        .extend(confirm.map(|(_, it)| route(it.operation, Role::Confirm(action))));
                }
            }
        }
        routes
    }

    /// The route that fits `call` best, and the names that it finds. Of equals it takes the first.
    pub fn find<'r>(routes: &'r [Self], call: &Call) -> Option<(&'r Self, Names)> {
        let fitting = routes.iter().rev().filter_map(|route| {
            let mut names = Names::new();
            Some((route.fit(call, &mut names)?, route, names))
        });
        let (_, route, names) = fitting.max_by(|a, b| a.0.cmp(&b.0))?;
        Some((route, names))
    }

    pub fn answer(&self, it: &mut Exchange<'_>) -> Answer {
        match self.role {
            Role::Own(handler) | Role::Usual(handler) => handler(it),
            Role::Update => lifecycle::update(it),
            Role::Tags(field) => parts::tags(it, field),
            Role::Add(field, items) => parts::add(it, field, items),
            Role::Remove(field, items) => parts::remove(it, field, items),
            Role::Changes(field, list) => parts::changes(it, field, list),
            Role::Act(field, action, call) => parts::act(it, field, action, call),
            Role::Confirm(action) => parts::confirm(it, action),
            Role::NoChildren => Ok(Reply::ok(listing::body(self.operation, "id", Vec::new()))),
        }
    }

    fn fit(&self, call: &Call, names: &mut Names) -> Option<Fit> {
        let is_its_method = call.method == self.operation.method;
        if !is_its_method || !template::fits_path(&self.path, &call.path, names) {
            return None;
        }
        let mut evidence = usize::from(self.fits_body(&call.body, names)?);
        for (parameter, value) in self.operation.query {
            let given = call.parameter(parameter);
            match given.is_some_and(|it| template::fits_text(value, it, names)) {
                true => evidence += 1,
                false if template::has_names(value) && !template::is_optional(value) => {
                    return None;
                }
                false => {}
            }
        }
        Some(Fit {
            literal_length: template::literal_length(&self.path),
            is_own: matches!(self.role, Role::Own(_)),
            is_served: !matches!(self.role, Role::NoChildren),
            evidence,
            is_no_view: !self.resource.is_a_view,
            rank: match self.role {
                Role::Usual(_) => 2,
                Role::Update => 0,
                _ => 1,
            },
        })
    }

    /// Nothing if `body` rules the route out, and otherwise whether it speaks for it.
    fn fits_body(&self, body: &Value, names: &mut Names) -> Option<bool> {
        let operation = &self.operation;
        if let Some(template) = operation.body {
            let template = serde_json::from_str(template).ok()?;
            return template::fits_json(&template, Some(body), names).then_some(true);
        }
        if let Role::Changes(_, list) = self.role {
            let changes = operation.request.unwrap(body.clone()).ok()?;
            let first = changes.get(list.field)?.get(0)?;
            return first.get(list.action).map(|_| true);
        }
        let is_wrapped = operation.request != Place::WHOLE && operation.encoding == Encoding::Json;
        Some(is_wrapped && operation.request.outer.get(body).is_some())
    }
}
