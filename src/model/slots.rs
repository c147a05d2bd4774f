//! The fields that hold another resource's ID.

use super::directory::Directory;
use super::identity::Identity;
use super::subject::Subject;
use crate::api::{Fields, Schema, Type};
use crate::naming;

/// A field that holds the ID of another resource, or a list of them.
#[derive(Debug, Clone)]
pub struct Slot {
    /// Its dotted wire path.
    pub path: String,
    /// Whether it is inside another field.
    pub nested: bool,
    /// Whether a spec could hold it.
    pub writable: bool,
    /// Whether no create succeeds without it.
    pub required: bool,
    /// Whether an import could select by it.
    pub selectable: bool,
    /// The kind whose ID it holds, where that is known.
    pub target: Option<Identity>,
}

/// Every slot of a resource: those of requests, then those that only replies have.
pub fn find(subject: &Subject<'_>, directory: &Directory<'_>) -> Vec<Slot> {
    let mut finder = Finder { subject, directory, slots: Vec::new() };
    finder.walk(&subject.writable, "", true);
    for (name, schema) in &subject.resource.response {
        if !subject.writable.contains_key(name) && !subject.is_dropped(name) {
            let slot = finder.slot(name, name, schema, false);
            finder.slots.extend(slot.map(|slot| Slot { writable: false, ..slot }));
        }
    }
    finder.slots
}

/// The kind whose ID the field at `path` holds, by its settings, its place or else its name.
pub fn target(subject: &Subject<'_>, directory: &Directory<'_>, path: &str) -> Option<Identity> {
    let client = &subject.identity.client;
    if let Some(kind) = &subject.field(path).refers_to {
        return directory.resolve(kind, client);
    }
    if let Some((collection, _)) = subject.resource.path.split_once(&format!("/{{{path}}}")) {
        return directory.at_path(client, collection);
    }
    let (words, named_so) = stem(path.rsplit('.').next()?);
    let mut endings = (0..words.len()).filter(|_| named_so).map(|skip| words[skip..].concat());
    endings.find_map(|ending| directory.resolve(&ending, client))
}

/// The words of a field's name without those that say "ID": `vip_subnet_id` gives `vip subnet`.
pub fn stem(name: &str) -> (Vec<String>, bool) {
    let mut words = naming::words(name);
    let is_id = |word: &String| ["id", "ids", "uuid", "uuids"].contains(&word.as_str());
    let had_suffix = words.len() > 1 && words.pop_if(|word| is_id(word)).is_some();
    (words, had_suffix)
}

struct Finder<'a> {
    subject: &'a Subject<'a>,
    directory: &'a Directory<'a>,
    slots: Vec<Slot>,
}

impl Finder<'_> {
    fn walk(&mut self, fields: &Fields, prefix: &str, required: bool) {
        for (name, schema) in fields {
            let path = format!("{prefix}{name}");
            if self.subject.is_dropped(&path) || schema.read_only {
                continue;
            }
            let required = required && schema.required;
            match schema.fields() {
                Some(inner) => self.walk(inner, &format!("{path}."), required),
                None => self.slots.extend(self.slot(&path, name, schema, required)),
            }
        }
    }

    fn slot(&self, path: &str, name: &str, schema: &Schema, required: bool) -> Option<Slot> {
        let (subject, nested) = (self.subject, path != name);
        let many = match &schema.ty {
            Type::String => false,
            Type::List(item) if item.ty == Type::String => true,
            _ => return None,
        };
        let is_id = match subject.field(path).refers_to.as_deref() {
            Some(kind) => !kind.is_empty(),
            None => subject.is_parent(path) || stem(name).1,
        };
        if !is_id {
            return None;
        }
        let target = target(subject, self.directory, path);
        let selectable =
            !nested && !many && (subject.is_parent(path) || subject.echo(path).is_some());
        Some(Slot { path: path.to_owned(), nested, writable: true, required, selectable, target })
    }
}
