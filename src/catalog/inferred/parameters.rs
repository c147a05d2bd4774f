//! Gives a value to each query parameter that a call cannot do without.

use indexmap::IndexMap;
use serde_json::Value;

use super::Draft;
use crate::naming;
use crate::stages::api::{Call, Calls, Schema};
use crate::stages::config::Role;

impl Draft<'_> {
    /// A parameter is a constant if it can have only one value, and otherwise a parent's ID. What is
    /// left in the clues is asked about.
    pub(super) fn parameters(&mut self, calls: &Calls<Call>) {
        let is_open = |(name, it): &(&String, &Schema)| {
            it.required && self.endpoint.query.iter().all(|(given, _)| given != *name)
        };
        let others = [Role::Create, Role::Read, Role::Update, Role::Delete];
        let of_others =
            others.into_iter().filter_map(|role| calls.get(role)).flat_map(|it| &it.query);
        let parents = Vec::from_iter(of_others.filter(is_open).map(|(name, _)| name.clone()));
        let mut stated = Vec::new();
        for role in Role::ALL {
            let Some(call) = calls.get(role) else { continue };
            let given =
                self.user.api.list_query.clone().filter(|_| role == Role::List).unwrap_or_default();
            let mut query = IndexMap::new();
            for (name, schema) in call
                .query
                .iter()
                .filter(|it| is_open(it) || (role == Role::List && parents.contains(it.0)))
            {
                let words = naming::words(name);
                let is_id = words.last().is_some_and(|it| it == "id" || it == "uuid");
                let is_parent = role != Role::List
                    || parents.contains(name)
                    || is_id
                    || self.resource.create.fields.contains_key(name);
                let is_fit = naming::is_path(name)
                    && !name.contains(['/', '.'])
                    && !words.iter().any(|it| it == "version");
                let is_own = call.has_id() && self.resource.id_field.as_ref() == Some(name);
                match constant(schema) {
                    _ if given.contains_key(name) => {}
                    Some(value) => _ = query.insert(name.clone(), value),
                    None if is_own => _ = query.insert(name.clone(), "{id}".to_owned()),
                    None if is_parent && is_fit && name != "id" => {
                        _ = query.insert(name.clone(), format!("{{{name}}}"))
                    }
                    None if role != Role::List => {
                        self.resource.clues.required_query.push(name.clone())
                    }
                    None => {}
                }
            }
            if role == Role::List {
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
        let clues = &mut self.resource.clues;
        clues.required_headers.extend(calls.iter().flat_map(|it| it.required_headers.clone()));
        for names in [&mut clues.required_headers, &mut clues.required_query] {
            names.sort();
            names.dedup();
        }
    }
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
