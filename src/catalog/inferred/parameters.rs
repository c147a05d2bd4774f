//! Gives a value to each query parameter that a call cannot do without.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Draft, Topic};
use crate::naming;
use crate::stages::api::{Call, Calls, Schema, Type};
use crate::stages::config::Role;

/// The parameter that says how many levels of a reply are filled in.
const DEPTH: &str = "depth";

impl Draft<'_> {
    /// A parameter is a constant if it can have only one value, and otherwise a parent's ID. What is
    /// left in the clues is asked about.
    pub(super) fn parameters(&mut self, calls: &mut Calls<Call>) {
        self.forgo_update(calls);
        let calls = &*calls;
        let parents = self.needed_beyond_the_list(calls);
        let mut stated = Vec::new();
        let mut is_deepened = false;
        for role in Role::ALL {
            let Some(call) = calls.get(role) else { continue };
            let given =
                self.user.api.list_query.clone().filter(|_| role == Role::List).unwrap_or_default();
            let mut query = IndexMap::new();
            let is_sent = |(name, it): &(&String, &Schema)| {
                self.is_needed(name, it) || (role == Role::List && parents.contains(name))
            };
            for (name, schema) in Vec::from_iter(call.query.iter().filter(is_sent)) {
                let is_parent = role != Role::List || self.scopes_the_list(name, &parents);
                let is_own = call.has_id() && self.resource.id_field.as_ref() == Some(name);
                match constant(schema) {
                    _ if given.contains_key(name) || self.is_stated(role, name) => {}
                    Some(value) => _ = query.insert(name.clone(), value),
                    None if is_own => _ = query.insert(name.clone(), "{id}".to_owned()),
                    None if is_parent && can_be_a_parent(name) => {
                        _ = query.insert(name.clone(), format!("{{{name}}}"))
                    }
                    None if role != Role::List => {
                        self.resource.clues.required_query.push(name.clone())
                    }
                    None => {}
                }
            }
            if role == Role::List {
                let is_given = given.contains_key(DEPTH)
                    || self.endpoint.query.iter().any(|(name, _)| name == DEPTH);
                is_deepened = !is_given && call.query.get(DEPTH).is_some_and(lists_only_links);
                query.extend(is_deepened.then(|| (DEPTH.to_owned(), "1".to_owned())));
                self.resource.filters.retain(|name, _| !query.contains_key(name));
                self.resource.clues.list_parameters.retain(|name, _| !query.contains_key(name));
            }
            if !query.is_empty() {
                stated.push((role, query.into_iter().chain(given).collect()));
            }
        }
        for (role, query) in stated {
            self.state(role, |it| it.query = Some(query));
        }
        if is_deepened {
            let text = format!("a listing is taken to need `{DEPTH}=1` to show its items' fields");
            self.assume(Topic::ListQuery(DEPTH.to_owned()), text);
        }
        let clues = &mut self.resource.clues;
        clues.required_headers.extend(calls.iter().flat_map(|it| it.required_headers.clone()));
        for names in [&mut clues.required_headers, &mut clues.required_query] {
            names.sort();
            names.dedup();
        }
    }

    /// A filter that the listing cannot do without, and that nothing gives.
    pub(super) fn lacking_filter(&self, calls: &Calls<Call>) -> Option<String> {
        let parents = self.needed_beyond_the_list(calls);
        let is_lacking = |(name, it): &(&String, &Schema)| {
            let is_given =
                self.user.api.list_query.as_ref().is_some_and(|it| it.contains_key(*name));
            let is_known = constant(it).is_some() || self.scopes_the_list(name, &parents);
            self.is_needed(name, it) && !is_given && !is_known
        };
        self.resource.filters.iter().find(is_lacking).map(|(name, _)| name.clone())
    }

    fn is_needed(&self, name: &str, parameter: &Schema) -> bool {
        parameter.required && self.endpoint.query.iter().all(|(given, _)| given != name)
    }

    fn needed_beyond_the_list(&self, calls: &Calls<Call>) -> Vec<String> {
        let others = [Role::Create, Role::Read, Role::Update, Role::Delete];
        let all = others.into_iter().filter_map(|role| calls.get(role)).flat_map(|it| &it.query);
        all.filter(|(name, it)| self.is_needed(name, it)).map(|(name, _)| name.clone()).collect()
    }

    /// Whether a listing's parameter names a parent.
    fn scopes_the_list(&self, name: &String, parents: &[String]) -> bool {
        parents.contains(name)
            || naming::words(name).last().is_some_and(|it| it == "id" || it == "uuid")
            || self.resource.create.fields.contains_key(name)
    }

    /// An update that needs a parameter which nothing gives must not cost the whole kind.
    fn forgo_update(&mut self, calls: &mut Calls<Call>) {
        let Some(update) = calls.updates.first().filter(|_| calls.create.is_some()) else { return };
        let is_lacking = |(name, schema): &(&String, &Schema)| {
            let is_known = can_be_a_parent(name)
                || constant(schema).is_some()
                || self.resource.id_field.as_ref() == Some(name)
                || self.endpoint.query.iter().any(|(given, _)| given == *name);
            schema.required && !is_known
        };
        let lacking = update.query.iter().find(is_lacking);
        let is_wanted = self.user.operations.table(Role::Update).is_some();
        if let Some((name, _)) = lacking.filter(|_| !is_wanted) {
            let text = format!("an update needs the parameter `{name}`, which nothing gives");
            self.leave_update_out(Self::about(Role::Update, "query"), &text);
            calls.updates.clear();
        }
    }

    /// Whether the user gives `name` in the query of an operation.
    fn is_stated(&self, role: Role, name: &str) -> bool {
        let query = self.user.operations.table(role).and_then(|it| it.query.as_ref());
        query.is_some_and(|it| it.contains_key(name))
    }
}

/// Whether a parameter could be a field of the spec that never changes.
fn can_be_a_parent(name: &str) -> bool {
    naming::is_path(name)
        && !name.contains(['/', '.'])
        && !naming::words(name).iter().any(|it| it == "version")
        && name != "id"
}

/// Whether the parameter [`DEPTH`] starts at a level where a listing has none of its items' fields.
fn lists_only_links(depth: &Schema) -> bool {
    depth.ty == Type::Integer && depth.default.as_ref().is_some_and(|it| *it == 0)
}

/// The one value that a parameter can have, or else its default.
fn constant(schema: &Schema) -> Option<String> {
    let only = <&[Value; 1]>::try_from(schema.limits.values.as_slice()).ok().map(|[only]| only);
    match only.or(schema.default.as_ref())? {
        Value::String(text) => Some(text.clone()),
        value @ (Value::Bool(_) | Value::Number(_)) => Some(value.to_string()),
        _ => None,
    }
}
