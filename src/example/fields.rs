//! Declares the fields that examples have: each one's type, the calls that have it, and test values.

use indexmap::IndexMap;
use serde_json::Value;
use toml_edit::{Array, InlineTable};

use super::Learnt;
use super::body::Bodies;
use super::observed::{self, Observed};
use super::remarks::{Remark, Remarks};
use super::test_values::{self, to_toml};
use crate::field_path::FieldPath;
use crate::naming::{self, Scope};
use crate::problem::Problem;
use crate::secret_names::names_a_secret;
use crate::stages::config::KindSettings;
use crate::stages::model::{Assumed, TAGS};

/// The most fields, nested ones included, that examples may have.
const MAX_FIELDS: usize = 500;

/// Fields that a server fills in, where no request shows which those are.
const THE_SERVERS: [&str; 9] = [
    "created",
    "creator_id",
    "revision_number",
    "state",
    "status",
    "updated",
    "url",
    "user_id",
    "uuid",
];

/// Likewise, by the ends of their names.
const THE_SERVERS_ENDINGS: [&str; 5] = ["_at", "_state", "_status", "_status_reason", "_time"];

/// What the examples have for one top-level field.
struct Seen<'a> {
    ty: Observed,
    sent: Vec<&'a Value>,
    replied: Vec<&'a Value>,
}

/// The calls that have a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    All,
    OnlyCreate,
    OnlyReplies,
}

struct Declarer<'a> {
    assumed: &'a Assumed<'a>,
    user: &'a KindSettings,
    requests: usize,
    has_replies: bool,
    declared: Vec<(String, InlineTable)>,
    remarks: Remarks,
}

/// Adds a line to `fields` for each field that the `user` has not declared.
pub fn declare(
    bodies: &Bodies<'_>,
    assumed: &Assumed<'_>,
    user: &KindSettings,
    learnt: &mut Learnt,
) -> Result<(), Problem> {
    let seen = gather(bodies);
    let mut declarer = Declarer {
        assumed,
        user,
        requests: bodies.requests().count(),
        has_replies: bodies.replies().next().is_some(),
        declared: Vec::new(),
        remarks: Remarks::default(),
    };
    let mut names = Scope::default();
    for (&name, field) in &seen {
        let is_old_name = name == "tenant_id" && seen.contains_key("project_id");
        let is_id = bodies.id_field() == Some(name) && field.sent.is_empty();
        if !observed::is_field(name) {
            declarer.remarks.add(Remark::Odd, &name.escape_debug().to_string());
        } else if user.fields.get(name).is_some_and(|it| it.ty.is_some() || it.drop.is_some()) {
            declarer.remarks.add(Remark::Kept, name);
        } else if !(is_id || is_old_name || assumed.is_settled(name)) {
            declarer.top_level(name, field, &mut names);
        }
        if declarer.declared.len() > MAX_FIELDS {
            return Err(Problem::new(format!("the examples have more than {MAX_FIELDS} fields"))
                .help("take out those that the kind does not need"));
        }
    }
    for name in [assumed.name_field(), "description"] {
        if declarer.has_replies && !seen.contains_key(name) && !user.fields.contains_key(name) {
            learnt.set(&["fields", name], InlineTable::from_iter([("drop", true)]));
        }
    }
    declarer.finish(learnt);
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
            let known = std::mem::replace(&mut field.ty, Observed::Nothing);
            field.ty = known.and(Observed::of(name, value, 0));
            (if is_request { &mut field.sent } else { &mut field.replied }).push(value);
        }
    }
    seen
}

impl Declarer<'_> {
    /// Whether anything shows which fields a request takes.
    fn knows_requests(&self) -> bool {
        self.requests > 0 || self.user.fields.values().any(|field| field.ty.is_some())
    }

    fn calls(&self, name: &str, field: &Seen<'_>) -> Calls {
        let resource = self.assumed.resource();
        let is_wanted = resource.create.fields.contains_key(name)
            || resource.parents().any(|parent| parent == name)
            || self.assumed.is_named_by_a_dependency(name);
        let is_the_servers = self.knows_requests()
            || THE_SERVERS.contains(&name)
            // Neutron's extensions show tags that nothing can write.
            || name == TAGS
            || THE_SERVERS_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || (self.assumed.holds_ids(name) && field.ty.is_unknown());
        if field.sent.is_empty() && is_the_servers && !is_wanted {
            Calls::OnlyReplies
        } else if field.replied.is_empty() && self.has_replies && !self.is_secret(name, &field.ty) {
            Calls::OnlyCreate
        } else {
            Calls::All
        }
    }

    fn is_secret(&self, path: &str, ty: &Observed) -> bool {
        matches!(ty, Observed::String | Observed::Nothing)
            && (self.assumed.is_secret(path) || names_a_secret(FieldPath::new(path).last()))
    }

    fn top_level(&mut self, name: &str, field: &Seen<'_>, names: &mut Scope) {
        let calls = self.calls(name, field);
        let mut table = self.typed(name, &field.ty, names);
        match calls {
            Calls::All => {}
            Calls::OnlyCreate => _ = table.insert("add", Array::from_iter(["create"]).into()),
            Calls::OnlyReplies => {
                table.insert("add", Array::from_iter(["response"]).into());
                self.remarks.add(Remark::OnlyInStatus, name);
                return self.declare(name.to_owned(), &field.ty, table, &[]);
            }
        }
        let usual = self.assumed.field(name);
        let is_name = name == self.assumed.name_field();
        let values = if field.sent.is_empty() { &field.replied } else { &field.sent };
        let has_usual_values = usual
            .test_values
            .iter()
            .flatten()
            .any(|it| Observed::of(name, it, 0).admits(&field.ty));
        if !is_name
            && !has_usual_values
            && self.give_test_values(name, &field.ty, values, &mut table)
        {
            let is_in_every_request = self.requests > 0 && field.sent.len() == self.requests;
            if is_in_every_request && usual.test_admin != Some(true) {
                self.remarks.add(Remark::InEveryTest, name);
            }
        }
        let is_single = !matches!(field.ty, Observed::List(_) | Observed::Map);
        if field.replied.contains(&&Value::Null) && field.ty != Observed::Nothing && !is_name {
            table.insert("on-remove", "null".into());
        } else if calls == Calls::All
            && is_single
            && !is_name
            && usual.on_remove.is_none()
            && self.user.client_crate.is_none()
            && self.assumed.resource().update.is_some()
            && !self.is_secret(name, &field.ty)
            && usual.refers_to.as_ref().is_none_or(String::is_empty)
        {
            self.remarks.add(Remark::StaysWhenRemoved, name);
        }
        self.declare(name.to_owned(), &field.ty, table, values);
    }

    /// The settings that any field has. `names` are those of the fields beside it.
    fn typed(&mut self, path: &str, ty: &Observed, names: &mut Scope) -> InlineTable {
        let mut table = InlineTable::from_iter([("type", ty.to_string())]);
        // `type` and `@type` would have one name.
        let usual = naming::field(path.rsplit('.').next().unwrap_or(path));
        let free = names.claim(usual.clone());
        if free != usual {
            table.insert("rename", free.into());
        }
        if self.is_secret(path, ty) {
            self.remarks.add(Remark::Secret, path);
            if !self.assumed.is_secret(path) {
                table.insert("secret", true.into());
            }
        } else if ty.is_unknown() && !self.assumed.is_named_by_a_dependency(path) {
            self.remarks.add(Remark::Untyped, path);
        }
        table
    }

    /// Gives it the first two of `values` that are fit, or keeps it out of tests. True for the former.
    fn give_test_values(
        &mut self,
        path: &str,
        ty: &Observed,
        values: &[&Value],
        table: &mut InlineTable,
    ) -> bool {
        if self.assumed.holds_ids(path) || self.is_secret(path, ty) {
            return false;
        }
        let mut fit = values.iter().copied().filter(|value| test_values::is_fit(path, value));
        let first = fit.next();
        let second = fit.find(|value| Some(*value) != first);
        // A nested field's values are under the spec's names, so each goes with its own field.
        if ty.fields().is_none() || first.is_none() {
            let copied = Array::from_iter(first.into_iter().chain(second).filter_map(to_toml));
            self.remarks
                .add(if copied.is_empty() { Remark::Untested } else { Remark::Copied }, path);
            table.insert("test-values", copied.into());
        }
        first.is_some()
    }

    /// Declares a field, and those inside it, which take their test values from its `values`.
    fn declare(&mut self, path: String, ty: &Observed, mut table: InlineTable, values: &[&Value]) {
        let holder = values.iter().find(|value| test_values::is_fit(&path, value));
        let holder = holder.map(|value| value.get(0).unwrap_or(value));
        table.fmt();
        self.declared.push((path.clone(), table));
        let mut names = Scope::default();
        for (name, inner) in ty.fields().into_iter().flatten() {
            let path = format!("{path}.{name}");
            let values = Vec::from_iter(holder.and_then(|holder| holder.get(name)));
            let mut table = self.typed(&path, inner, &mut names);
            if holder.is_some() {
                self.give_test_values(&path, inner, &values, &mut table);
            }
            self.declare(path, inner, table, &values);
        }
    }

    fn finish(mut self, learnt: &mut Learnt) {
        let knows_requests = self.knows_requests();
        for (path, table) in self.declared {
            if !self.user.fields.contains_key(&path) {
                learnt.set(&["fields", &path], table);
                continue;
            }
            for (key, value) in table
                .into_iter()
                .filter(|(key, _)| ["type", "add", "secret"].contains(&key.as_str()))
            {
                learnt.set(&["fields", &path, &key], value);
            }
        }
        match self.remarks.fields(Remark::InEveryTest) {
            [] => {}
            _ if self.user.test.always.is_some() => self.remarks.forget(Remark::InEveryTest),
            always => learnt.set(&["test", "always"], Array::from_iter(always)),
        }
        learnt.notes.extend(self.remarks.notes());
        if !knows_requests {
            let text = "assumed: a spec can set every field that does not look like the server's own; the example of a request, or `add = [\"response\"]`, changes that";
            learnt.notes.push(text.to_owned());
        }
    }
}
