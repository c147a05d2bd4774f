//! Declares the fields that examples have: each one's type, the calls that have it, and test values.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use toml_edit::{Array, InlineTable};

use super::Learnt;
use super::body::Bodies;
use super::observed::{self, Observed};
use crate::problem::{Problem, quoted};
use crate::stages::config::KindSettings;
use crate::stages::model::Assumed;

/// The most fields, nested ones included, that examples may have.
const MAX_FIELDS: usize = 500;

/// Fields that a server fills in, where no request shows which those are.
const THE_SERVERS: [&str; 8] =
    ["created", "revision_number", "state", "status", "updated", "url", "user_id", "uuid"];

/// Likewise, by the ends of their names.
const THE_SERVERS_ENDINGS: [&str; 5] = ["_at", "_state", "_status", "_status_reason", "_time"];

/// What the examples have for one top-level field.
struct Seen<'a> {
    ty: Observed,
    sent: Vec<&'a Value>,
    replied: Vec<&'a Value>,
}

struct Declarer<'a> {
    assumed: &'a Assumed<'a>,
    user: &'a KindSettings,
    declared: Vec<(String, InlineTable)>,
    /// The fields whose types are guesses.
    untyped: Vec<String>,
}

/// Adds a line to `fields` for each field that the `user` has not declared.
pub fn declare(
    bodies: &Bodies<'_>,
    assumed: &Assumed<'_>,
    user: &KindSettings,
    learnt: &mut Learnt,
) -> Result<(), Problem> {
    let seen = gather(bodies);
    let (requests, has_replies) = (bodies.requests().count(), bodies.replies().next().is_some());
    let knows_requests = requests > 0 || user.fields.values().any(|field| field.ty.is_some());
    let mut declarer = Declarer { assumed, user, declared: Vec::new(), untyped: Vec::new() };
    let (mut odd, mut kept, mut always) = (Vec::new(), Vec::new(), Array::new());
    let mut unsent = Vec::new();
    for (&name, field) in &seen {
        let is_the_servers = field.sent.is_empty()
            && (knows_requests
                || THE_SERVERS.contains(&name)
                || THE_SERVERS_ENDINGS.iter().any(|ending| name.ends_with(ending)));
        let is_old_name = name == "tenant_id" && seen.contains_key("project_id");
        let is_id = bodies.id_field() == Some(name) && field.sent.is_empty();
        if !observed::is_field(name) {
            odd.push(name.escape_debug().to_string());
        } else if user.fields.get(name).is_some_and(|it| it.ty.is_some() || it.drop.is_some()) {
            kept.push(name);
        } else if !(is_id || is_old_name || assumed.field(name).drop == Some(true)) {
            let is_assumed = assumed.resource().create.fields.contains_key(name)
                || assumed.resource().parents().any(|it| it == name);
            let parts: &[&str] = match field.replied.is_empty() {
                false
                    if is_the_servers && !is_assumed && !assumed.is_named_by_a_dependency(name) =>
                {
                    &["response"]
                }
                true if has_replies && !assumed.is_secret(name) => &["create"],
                _ => &[],
            };
            if parts == ["response"] && knows_requests {
                unsent.push(name);
            }
            let has_values = declarer.top_level(name, field, parts);
            if has_values && requests > 0 && field.sent.len() == requests {
                always.push(name);
            }
        }
    }
    if declarer.declared.len() > MAX_FIELDS {
        return Err(Problem::new(format!("the examples have more than {MAX_FIELDS} fields"))
            .help("take out those that the kind does not need")
            .at(["--example"]));
    }
    for name in [user.name_field.as_deref().unwrap_or("name"), "description"] {
        if has_replies && !seen.contains_key(name) && !user.fields.contains_key(name) {
            learnt.set(&["fields", name], InlineTable::from_iter([("drop", true)]));
        }
    }
    let Declarer { declared, untyped, .. } = declarer;
    for (path, table) in declared {
        match user.fields.contains_key(&path) {
            true => table
                .into_iter()
                .filter(|(key, _)| key == "type" || key == "add")
                .for_each(|(key, value)| learnt.set(&["fields", &path, &key], value)),
            false => learnt.set(&["fields", &path], table),
        }
    }
    if !always.is_empty() && user.test.always.is_none() {
        learnt.set(&["test", "always"], always);
    }
    let mut note = |names: String, text: &str| {
        learnt.notes.extend((!names.is_empty()).then(|| text.replace("{}", &names)));
    };
    note(
        quoted(untyped, "and"),
        "assumed: {} can hold text, since no example has a value there; `type` changes that",
    );
    note(
        quoted(unsent, "and"),
        "assumed: only the status has {}, since no request does; taking `add` out changes that",
    );
    note(quoted(odd, "and"), "{} cannot be declared, and is left out");
    note(quoted(kept, "and"), "orc.toml has {} already, which stays as it is");
    if !knows_requests {
        let text = "assumed: a spec can set every field that does not look like the server's own; the example of a request, or `add = [\"response\"]`, changes that";
        learnt.notes.push(text.to_owned());
    }
    Ok(())
}

/// The fields of requests first.
fn gather<'a>(bodies: &Bodies<'a>) -> IndexMap<&'a str, Seen<'a>> {
    let mut seen = IndexMap::<_, Seen<'_>>::new();
    let sorts =
        bodies.requests().map(|it| (it, true)).chain(bodies.replies().map(|it| (it, false)));
    for (item, is_request) in sorts {
        for (name, value) in item {
            let blank = || Seen { ty: Observed::Nothing, sent: Vec::new(), replied: Vec::new() };
            let field = seen.entry(name.as_str()).or_insert_with(blank);
            field.ty = std::mem::replace(&mut field.ty, Observed::Nothing)
                .and(Observed::of(name, value, 0));
            (if is_request { &mut field.sent } else { &mut field.replied }).push(value);
        }
    }
    seen
}

impl Declarer<'_> {
    /// Returns whether tests have the examples' values for it.
    fn top_level(&mut self, name: &str, field: &Seen<'_>, parts: &[&str]) -> bool {
        let mut table = InlineTable::new();
        if !parts.is_empty() {
            table.insert("add", Array::from_iter(parts.iter().copied()).into());
        }
        let is_in_spec = parts != ["response"];
        let is_name = name == self.user.name_field.as_deref().unwrap_or("name");
        let needs_values = is_in_spec
            && !is_name
            && self.assumed.field(name).test_values.is_none()
            && !self.assumed.holds_ids(name)
            && !self.assumed.is_secret(name);
        let mut values = Array::new();
        if needs_values {
            let shown = if field.sent.is_empty() { &field.replied } else { &field.sent };
            let mut fit = shown.iter().copied().filter(|value| self.suits_tests(name, value));
            let first = fit.next();
            let second = fit.find(|value| Some(*value) != first);
            // A nested field's values are under the spec's names, so each goes with its own field.
            if field.ty.fields().is_none() || first.is_none() {
                values.extend(first.into_iter().chain(second).filter_map(to_toml));
                table.insert("test-values", values.clone().into());
            }
        }
        if is_in_spec
            && !is_name
            && field.ty != Observed::Nothing
            && field.replied.contains(&&Value::Null)
        {
            table.insert("on-remove", "null".into());
        }
        let has_values = !values.is_empty();
        let shown =
            field.sent.iter().chain(&field.replied).copied().find(|it| self.suits_tests(name, it));
        self.field(name.to_owned(), &field.ty, table, shown.filter(|_| is_in_spec));
        has_values
    }

    /// Declares a field and those inside it, which take their test values from `value`.
    fn field(&mut self, path: String, ty: &Observed, more: InlineTable, value: Option<&Value>) {
        let mut table = InlineTable::from_iter([("type", ty.to_string())]);
        table.extend(more);
        table.fmt();
        if ty.is_unknown() && !self.assumed.holds_ids(&path) {
            self.untyped.push(path.clone());
        }
        self.declared.push((path.clone(), table));
        let holder = value.map(|value| value.get(0).unwrap_or(value));
        for (name, inner) in ty.fields().into_iter().flatten() {
            let path = format!("{path}.{name}");
            let value =
                holder.and_then(|holder| holder.get(name)).filter(|it| self.suits_tests(&path, it));
            let mut more = InlineTable::new();
            let is_plain = !self.assumed.holds_ids(&path) && !self.assumed.is_secret(&path);
            if holder.is_some() && is_plain && (inner.fields().is_none() || value.is_none()) {
                more.insert("test-values", Array::from_iter(value.and_then(to_toml)).into());
            }
            self.field(path, inner, more, value);
        }
    }

    /// Whether `value` says something, is no secret, and would be as good in any other cloud.
    fn suits_tests(&self, path: &str, value: &Value) -> bool {
        !self.assumed.is_secret(path)
            && match value {
                Value::Null => false,
                Value::String(text) => {
                    !text.is_empty() && text.len() <= 200 && !is_particular(text)
                }
                Value::Array(items) => {
                    !items.is_empty() && items.iter().all(|it| self.suits_tests(path, it))
                }
                Value::Object(fields) => {
                    let mut given = fields.iter().filter(|(_, it)| !it.is_null()).peekable();
                    given.peek().is_some() && given.all(|(key, it)| self.suits_tests(key, it))
                }
                Value::Bool(_) | Value::Number(_) => true,
            }
    }
}

/// Whether `text` has an ID in it, or a URL's password, or what tests take for a placeholder.
fn is_particular(text: &str) -> bool {
    let runs = text.split(|c: char| !c.is_ascii_hexdigit() && c != '-');
    let has_id =
        runs.into_iter().any(|run| run.chars().filter(char::is_ascii_hexdigit).count() >= 32);
    has_id || (text.contains("://") && text.contains('@')) || text.contains('{')
}

fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    let mut text = String::new();
    value.serialize(toml::ser::ValueSerializer::new(&mut text)).ok()?;
    text.parse().ok()
}
