//! Gives a value to each query parameter that a call cannot do without.

use indexmap::IndexMap;
use serde_json::Value;

use super::fields::is_id_type;
use super::ids::is_called_id;
use super::places::spelling;
use super::repeats::is_a_version;
use super::{Draft, Topic, paging};
use crate::naming;
use crate::secret_names::names_a_secret;
use crate::stages::api::{Call, Calls, Schema, Type};
use crate::stages::config::Role;

/// The parameter that says how many levels of a reply are filled in.
const DEPTH: &str = "depth";

/// Where the value of a parameter comes from.
enum Source {
    Constant(String),
    /// The resource's own ID.
    Id,
    /// The field at this dotted path of the resource, as it was just read.
    Read(String),
    /// A field of the spec that never changes.
    Parent,
}

impl Draft<'_> {
    /// What is left in the clues is asked about.
    pub(super) fn parameters(&mut self, calls: &mut Calls<Call>) {
        self.forgo_update(calls);
        let calls = &*calls;
        let parents = self.needed_beyond_the_list(calls);
        for role in Role::ALL {
            let Some(call) = calls.get(role) else { continue };
            let given =
                self.user.api.list_query.clone().filter(|_| role == Role::List).unwrap_or_default();
            let is_open = |(name, it): &(&String, &Schema)| {
                (self.is_needed(name, it) || (role == Role::List && parents.contains(name)))
                    && !given.contains_key(*name)
                    && !self.is_stated(role, name)
            };
            let mut query = IndexMap::new();
            for (name, schema) in Vec::from_iter(call.query.iter().filter(is_open)) {
                match self.source(calls, role, name, schema) {
                    Some(source) => _ = query.insert(name.clone(), self.value(role, name, source)),
                    None if role == Role::List => {}
                    None => self.resource.clues.required_query.push(name.clone()),
                }
            }
            if role == Role::List {
                let is_given = given.contains_key(DEPTH)
                    || self.endpoint.query.iter().any(|(name, _)| name == DEPTH);
                if !is_given && call.query.get(DEPTH).is_some_and(lists_only_links) {
                    query.insert(DEPTH.to_owned(), "1".to_owned());
                    let text =
                        format!("a listing is taken to need `{DEPTH}=1` to show its items' fields");
                    self.assume(Topic::ListQuery(DEPTH.to_owned()), text);
                }
                self.resource.filters.retain(|name, _| !query.contains_key(name));
                let parameters = &mut self.resource.clues.list_parameters;
                parameters.retain(|name, it| {
                    !query.contains_key(name) || paging::first_value(name, it).is_some()
                });
                parameters
                    .iter_mut()
                    .for_each(|(name, it)| it.required &= !query.contains_key(name));
            }
            if !query.is_empty() {
                self.state(role, |it| it.query = Some(query.into_iter().chain(given).collect()));
            }
        }
        let clues = &mut self.resource.clues;
        clues.required_headers.extend(calls.iter().flat_map(|it| it.required_headers.clone()));
        for names in [&mut clues.required_headers, &mut clues.required_query] {
            names.sort();
            names.dedup();
        }
    }

    /// Calls that must name the API's version get the document's own.
    pub(super) fn api_version(&mut self, calls: &mut Calls<Call>, version: &str) {
        let mut taken = None;
        for (name, parameter) in calls.iter_mut().flat_map(|it| &mut it.query) {
            let is_open = self.is_needed(name, parameter) && constant(parameter).is_none();
            if is_open
                && naming::folded(name) == "apiversion"
                && !version.is_empty()
                && !version.contains('{')
            {
                parameter.default = Some(version.into());
                taken = Some(name.clone());
            }
        }
        if let Some(name) = taken {
            let text = format!("`{name}` is taken to be the document's own version");
            self.assume(Topic::Setting(format!("openapi.query.{name}")), text);
        }
    }

    fn source(
        &self,
        calls: &Calls<Call>,
        role: Role,
        name: &String,
        schema: &Schema,
    ) -> Option<Source> {
        let is_needed_by = |role| {
            calls.get(role).is_some_and(|it| it.query.get(name).is_some_and(|it| it.required))
        };
        let is_only_for_writes =
            ![Role::Create, Role::Read, Role::List].into_iter().any(is_needed_by);
        let first_page = || paging::first_value(name, schema).filter(|_| role == Role::List);
        if let Some(value) = constant(schema).or_else(first_page) {
            Some(Source::Constant(value))
        } else if calls.get(role).is_some_and(Call::has_id)
            && self.resource.id_field.as_ref() == Some(name)
        {
            Some(Source::Id)
        } else if let Some(path) = self.as_read(role, name).filter(|_| is_only_for_writes) {
            (role != Role::List).then_some(Source::Read(path))
        } else {
            let is_scope = role != Role::List
                || self.scopes_the_list(name, &self.needed_beyond_the_list(calls));
            (is_scope && can_be_a_parent(name)).then_some(Source::Parent)
        }
    }

    /// The parameter `name` as a query states it.
    fn value(&mut self, role: Role, name: &str, source: Source) -> String {
        match source {
            Source::Constant(value) => value,
            Source::Id => "{id}".to_owned(),
            Source::Read(path) => {
                let text = format!(
                    "`{name}` in the query of its {} is taken to be the `{path}` that was just read",
                    role.key()
                );
                self.assume(Self::about(role, "query"), text);
                format!("{{.{path}}}")
            }
            Source::Parent => {
                let text = format!(
                    "`{name}` in a query is taken to be a field of the spec that never changes"
                );
                if self.assumptions.iter().all(|it| it.text != text) {
                    self.assume(Self::about(role, "query"), text);
                }
                format!("{{{name}}}")
            }
        }
    }

    /// Where replies have the value for a write's parameter `name`, as in `{"version": {"index": 7}}`.
    /// What a create sets may be a new value to an update.
    fn as_read(&self, role: Role, name: &str) -> Option<String> {
        let sent = spelling(&self.resource.create.fields, name).filter(|it| !it.1.read_only);
        let is_set = role == Role::Update && sent.is_some() && !is_a_version(name);
        let (key, shown) = spelling(&self.resource.response, name).filter(|_| !is_set)?;
        let only = shown.object().filter(|it| it.len() == 1).and_then(|it| it.first());
        let (path, value) =
            only.map_or((key.clone(), shown), |(inner, it)| (format!("{key}.{inner}"), it));
        let is_fit = is_id_type(&value.ty) && naming::is_path(&path) && !path.contains(['/', '{']);
        (is_fit && !is_called_id(name) && !names_a_secret(name) && !key.contains('.'))
            .then_some(path)
    }

    /// A filter that the listing cannot do without, and that nothing gives.
    pub(super) fn lacking_filter(&self, calls: &Calls<Call>) -> Option<String> {
        let is_lacking = |(name, it): &(&String, &Schema)| {
            let is_given =
                self.user.api.list_query.as_ref().is_some_and(|it| it.contains_key(*name));
            self.is_needed(name, it)
                && !is_given
                && !names_a_secret(name)
                && self.source(calls, Role::List, name, it).is_none()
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
            self.is_needed(name, schema)
                && !names_a_secret(name)
                && self.source(calls, Role::Update, name, schema).is_none()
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
        && !is_a_version(name)
        && name != "id"
        && !names_a_secret(name)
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
