//! Works out which fields are secrets, and which of those go into the output Secret.

use indexmap::{IndexMap, IndexSet};

use super::secret_signs::{
    Sign, Surroundings, are_outgoing_headers, can_be_marked_secret, invites_secrets,
    is_said_to_be_shown_once, sign,
};
use super::{Draft, Topic};
use crate::field_path::FieldPath;
use crate::naming;
use crate::secret_names::{names_a_secret, plainly_names_a_secret};
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::{Role, Stated};

/// Words of a schema's name that say nothing about the resource.
const FILLERS: &[&str] = &["Representation", "Request", "Response", "Details", "Model"];

/// The bodies of one resource, and the sign that each field has in any of them.
struct Search<'a> {
    requests: [&'a Fields; 2],
    read: &'a Fields,
    /// The fields that are secrets, and with no sign those that only have the name of one.
    found: IndexMap<String, Option<Sign>>,
    /// The inputs into whose entries people may write secrets.
    open: IndexSet<String>,
}

impl Draft<'_> {
    /// The first edition gets the same verdicts, which there keep values out of the status.
    pub(super) fn secrets(&mut self) {
        let mut created = self.resource.clues.created.clone();
        for (name, schema) in &self.beside_created {
            if schema.ty == Type::String || !self.resource.response.contains_key(name) {
                created.insert(name.clone(), schema.clone());
            }
        }
        let Search { found, open, .. } = self.search(&created);
        for (path, sign) in found {
            match sign {
                Some(sign) if self.is_address(&path) => self.secret_address(&path, sign),
                Some(sign) => self.secret(&path, sign, &created),
                None if self.edition.is_first() => {}
                None => self.field(&path).secret = Some(false),
            }
        }
        for path in open {
            if !self.edition.is_first() && !self.holds_a_secret(&path) {
                let text =
                    format!("the spec holds the entries of `{path}` as written, secrets too");
                self.assume(setting(&path, "secret"), text);
            }
        }
    }

    fn search(&self, created: &Fields) -> Search<'_> {
        let resource = &*self.resource;
        let updated = resource.update.as_ref().unwrap_or(&resource.create);
        let requests = [&resource.create.fields, &updated.fields];
        let (found, open) = Default::default();
        let mut search = Search { requests, read: &resource.response, found, open };
        let collection = resource.path.rsplit('/').find(|it| !it.is_empty() && !it.contains('{'));
        let schema = resource.clues.schema_name.as_deref().map(|name| {
            FILLERS.iter().fold(name, |name, filler| name.strip_suffix(filler).unwrap_or(name))
        });
        let store = resource.path.split('/').find(|it| ["secret", "secrets"].contains(it));
        let owner: Vec<_> = collection.into_iter().chain(schema).chain(store).collect();
        for body in requests.into_iter().chain([&resource.response, created]) {
            search.walk(body, &owner, "");
        }
        search
    }

    fn is_address(&self, path: &str) -> bool {
        let id = self.user.api.id_field.as_ref().or(self.resource.id_field.as_ref());
        id.is_some_and(|id| id == path)
            || self.settings.name_field.as_deref() == Some(path)
            || self.resource.parents().any(|parent| parent == path)
    }

    /// An ID is in every path and in `status.id`, so it cannot be hidden.
    fn secret_address(&mut self, path: &str, sign: Sign) {
        if self.edition.is_first() {
            return;
        }
        self.field(path).secret = Some(false);
        let topic = setting(path, "secret");
        let text = format!("`{path}` identifies it, so its status shows that");
        match sign {
            Sign::Plain => self.ask(
                topic,
                format!("{text}, but it is named like a secret; only `false` accepts that"),
            ),
            _ => self.assume(topic, format!("{text}, and it is taken for no secret")),
        }
    }

    fn secret(&mut self, path: &str, sign: Sign, created: &Fields) {
        let read = through_objects(&self.resource.response, path).filter(|it| !it.write_only);
        let made = through_objects(created, path).filter(|it| !it.write_only);
        let sent = self.input(path).cloned();
        let is_known = sent.is_some() || lookup(&self.resource.response, path).is_some();
        let is_once = read.is_none() || read.or(made).is_some_and(is_said_to_be_shown_once);
        let kept = made.or(read).filter(|it| it.ty == Type::String).cloned();
        let kept = kept.filter(|_| sent.as_ref().is_none_or(|it| may_be_made(path, it)));
        if !is_known && kept.is_none() {
            return;
        }
        self.field(path).secret = Some(true);
        if sign != Sign::Plain {
            let outcome = match (self.edition.is_first(), &sent) {
                (true, Some(_)) => "the status never shows it, but the spec holds it as it is",
                (false, Some(it)) if it.ty == Type::String => "the spec names a Secret for it",
                (false, Some(_)) => "the spec names a Secret that has it as JSON",
                (_, None) => "the status never shows it",
            };
            let text = format!("`{path}` is taken for a secret {}, so {outcome}", sign.reason());
            self.assume(setting(path, "secret"), text);
        }
        if let Some(kept) = kept {
            self.output(path, kept, is_once);
        }
    }

    /// The server gives the secret at `path`.
    fn output(&mut self, path: &str, schema: Schema, is_once: bool) {
        let topic = setting(path, "output-key");
        let lost = format!("only the reply to a create has `{path}`, which is not kept");
        let create = self.settings.operations.get(Role::Create);
        if is_once && matches!(create, Some(Stated::Present(it)) if it.job.is_some()) {
            return self.assume(setting(path, "secret"), format!("{lost} since that has a job"));
        }
        if self.edition.is_first() {
            if is_once && !path.contains('.') {
                let unread = Schema { write_only: true, ..schema };
                self.resource.response.entry(path.to_owned()).or_insert(unread);
                self.assume(topic, lost);
            }
            return;
        }
        if is_once && !put(&mut self.resource.response, path, Schema { write_only: true, ..schema })
        {
            return self.assume(setting(path, "secret"), lost);
        }
        let key = path.replace(|it: char| !it.is_ascii_alphanumeric() && !"-.".contains(it), "_");
        let source = if is_once { "only the reply to a create has" } else { "replies have" };
        let text = format!("{source} `{path}`, which goes into the Secret `outputSecretRef` names");
        self.field(path).output_key = Some(key);
        self.assume(topic, text);
    }

    fn input(&self, path: &str) -> Option<&Schema> {
        let updated = self.resource.update.iter().map(|update| &update.fields);
        [&self.resource.create.fields].into_iter().chain(updated).find_map(|it| writable(it, path))
    }

    /// Whether the field at `path`, or one inside it, is a secret.
    pub(super) fn holds_a_secret(&self, path: &str) -> bool {
        let mut secrets = self.settings.fields.iter().filter(|(_, it)| it.secret == Some(true));
        secrets.any(|(at, _)| FieldPath::new(at).is_within(path))
    }
}

impl Search<'_> {
    fn is_sent(&self, path: &str) -> bool {
        self.requests.iter().any(|it| writable(it, path).is_some())
    }

    /// Whether reads say that a text is there, as with `pin_provided`, in place of showing it.
    fn is_withheld(&self, path: &str, schema: &Schema) -> bool {
        let flag = |end| lookup(self.read, &format!("{path}{end}"));
        let mut flags = ["_provided", "Provided"].into_iter().filter_map(flag);
        schema.ty == Type::String
            && flags.any(|it| it.ty == Type::Boolean)
            && lookup(self.read, path).is_none()
    }

    fn walk(&mut self, siblings: &Fields, owner: &[&str], prefix: &str) {
        for (name, schema) in siblings {
            let path = format!("{prefix}{name}");
            if are_outgoing_headers(name, schema, siblings) {
                self.found.insert(path, Some(Sign::Headers));
                continue;
            }
            if invites_secrets(name, schema) && self.is_sent(&path) {
                self.open.insert(path.clone());
            }
            let is_reachable = !matches!(schema.leaf(), Type::List(_));
            if let Some(inner) = schema.fields().filter(|it| !it.is_empty() && is_reachable) {
                let is_marked = name.starts_with("value") && can_be_marked_secret(siblings);
                let owner = if is_marked { "secret" } else { name };
                self.walk(inner, &[owner], &format!("{path}."));
                continue;
            }
            let around = Surroundings {
                owner,
                siblings,
                is_the_servers: !self.is_sent(&path),
                is_unread: lookup(self.read, &path).is_none(),
            };
            let sign = sign(name, schema, around)
                .or_else(|| self.is_withheld(&path, schema).then_some(Sign::Withheld));
            let is_named = || names_a_secret(name) || plainly_names_a_secret(name);
            if sign.is_some() || (schema.ty == Type::String && is_named()) {
                let known = self.found.entry(path).or_default();
                *known = known.iter().copied().chain(sign).min();
            }
        }
    }
}

/// Whether a server may make up a secret that a request leaves out. One inside an object is another
/// system's, and a password is a person's.
fn may_be_made(path: &str, sent: &Schema) -> bool {
    let about = sent.description.as_deref().unwrap_or_default().to_lowercase();
    let is_usual = !path.contains('.')
        && ["key", "secret", "token"].iter().any(|end| naming::folded(path).ends_with(end));
    !sent.required && (is_usual || about.contains("generate"))
}

fn setting(path: &str, key: &str) -> Topic {
    let quote = if path.contains('.') { "\"" } else { "" };
    Topic::Setting(format!("fields.{quote}{path}{quote}.{key}"))
}

pub(super) fn lookup<'a>(fields: &'a Fields, path: &str) -> Option<&'a Schema> {
    FieldPath::new(path).find(fields, |fields, name| fields.get(name), Schema::fields)
}

/// The field at `path`, unless a request must leave it out.
pub(super) fn writable<'a>(fields: &'a Fields, path: &str) -> Option<&'a Schema> {
    let get = |fields: &'a Fields, name: &str| fields.get(name).filter(|it| !it.read_only);
    FieldPath::new(path).find(fields, get, Schema::fields)
}

/// The field at `path`, unless it is inside a list.
pub(super) fn through_objects<'a>(fields: &'a Fields, path: &str) -> Option<&'a Schema> {
    FieldPath::new(path).find(fields, |fields, name| fields.get(name), Schema::object)
}

/// Puts `schema` at `path`, with the objects that lead there. False if another value is in the way.
fn put(fields: &mut Fields, path: &str, schema: Schema) -> bool {
    match path.split_once('.').filter(|_| !fields.contains_key(path)) {
        Some((outer, rest)) => {
            let empty = || Type::Object(Fields::new()).into();
            let is_new = !fields.contains_key(outer);
            match &mut fields.entry(outer.to_owned()).or_insert_with(empty).ty {
                Type::Object(inner) if is_new || !inner.is_empty() => put(inner, rest, schema),
                _ => false,
            }
        }
        None => {
            fields.insert(path.to_owned(), schema);
            true
        }
    }
}
