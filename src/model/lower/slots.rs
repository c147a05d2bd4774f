//! The fields that hold another resource's ID.

use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::catalog::Entry;
use crate::stages::config::{DependencySpec, Role, Stated};
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::lookup::identity::Identity;
use crate::stages::model::resource::{Subject, corrections};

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
        return directory
            .at_path(client, collection)
            .filter(|it| is_in_sight(subject, directory, it));
    }
    if let Some(kind) = asked_for(subject, path).filter(|_| subject.is_inferred()) {
        return directory.resolve(kind, client);
    }
    let (words, named_so) = stem(FieldPath::new(path).last());
    if !named_so && subject.is_inferred() {
        return namesake(subject, directory, path);
    }
    let mut endings = (0..words.len()).filter(|_| named_so).map(|skip| words[skip..].concat());
    let named = endings.find_map(|ending| {
        directory.resolve(&ending, client).filter(|it| is_in_sight(subject, directory, it))
    });
    named.filter(|it| is_evident(subject, directory, it) && !is_own_label(subject, path, it))
}

/// Whether it is like a toy's `toy_id`, which names no other toy, as `parent_toy_id` would.
fn is_own_label(subject: &Subject<'_>, path: &str, target: &Identity) -> bool {
    let is_own = |spec: &DependencySpec| naming::is_spelling_of(&spec.kind, &target.kind);
    !subject.edition().is_first()
        && target.same_resource(subject.identity)
        && !path.contains('.')
        && naming::words(&target.kind).concat().ends_with(&stem(path).0.concat())
        && !subject.user.dependencies().any(is_own)
}

/// Whether a field's name or place may lead to `target`. A singleton has no ID to give, and a kind
/// of the first edition keeps its fields, so it refers to one that came later only if asked to.
fn is_in_sight(subject: &Subject<'_>, directory: &Directory<'_>, target: &Identity) -> bool {
    let is_it = |spec: &DependencySpec| {
        directory.resolve(&spec.kind, &subject.identity.client).as_ref() == Some(target)
    };
    let service = directory.catalog.service(&target.client);
    if service.is_some_and(|service| service.is_singleton(&target.resource)) {
        return false;
    }
    // Nor does a kind that the built-in catalog has gained rename a field of one that was there.
    let is_new = service.and_then(|it| it.entry(&target.resource)).is_some_and(Entry::came_later);
    if is_new && !subject.entry.as_deref().is_some_and(Entry::came_later) {
        let is_the_crates = subject.entry.is_none() && directory.is_described_by_user(target);
        return is_the_crates || subject.user.dependencies().any(is_it);
    }
    if let Some(settings) = directory.rescued(target) {
        // What is only taken charge of has its path where others have their ID.
        if settings.operations.get(Role::Create) == Some(&Stated::Absent) {
            return false;
        }
        // Adding it must rename no field of the kinds that were there before.
        if !subject.edition().is_first() {
            return subject.user.dependencies().any(is_it);
        }
    }
    let is_settled = subject.entry.as_ref().is_some_and(|entry| entry.edition.is_first());
    !(is_settled && subject.is_inferred() && directory.is_of_a_later_edition(target))
        || subject.user.dependencies().any(is_it)
}

/// Whether a field's name is enough to show that it holds the ID of a `target`. That takes a
/// dependency, or one description for both kinds. So adding a kind renames no field of another.
fn is_evident(subject: &Subject<'_>, directory: &Directory<'_>, target: &Identity) -> bool {
    let client = &subject.identity.client;
    let is_it =
        |spec: &DependencySpec| directory.resolve(&spec.kind, client).as_ref() == Some(target);
    let is_one_description =
        match (subject.is_inferred(), directory.catalog.is_inferred(&target.client)) {
            (true, true) => target.client == *client,
            (ours, theirs) => ours == theirs,
        };
    !subject.settings.is_custom()
        && ((is_one_description && !directory.is_custom(target))
            || subject.user.dependencies().any(is_it))
}

/// The kind that a dependency binds to this very field.
fn asked_for<'a>(subject: &'a Subject<'_>, path: &str) -> Option<&'a String> {
    let names_it = |spec: &&DependencySpec| {
        spec.field.as_ref().is_some_and(|it| FieldPath::new(it).unmarked() == path)
    };
    subject.user.dependencies().find(names_it).map(|spec| &spec.kind)
}

/// The kind that a field is named after. A name alone says too little, so it must also be a
/// dependency, or come back as an object that has an ID.
fn namesake(subject: &Subject<'_>, directory: &Directory<'_>, path: &str) -> Option<Identity> {
    let client = &subject.identity.client;
    let name = naming::singular(&naming::snake(FieldPath::new(path).last()));
    let sent = corrections::lookup(&subject.writable, path)?;
    let is_echoed = subject.echo(path).is_some_and(|echo| echo.inner.is_some());
    let mut unbound = subject.user.dependencies().filter(|spec| spec.field.is_none()).peekable();
    if !matches!(sent.leaf(), Type::String | Type::Integer)
        || (!is_echoed && unbound.peek().is_none())
    {
        return None;
    }
    let target =
        directory.resolve(&name, client).filter(|it| is_in_sight(subject, directory, it))?;
    let is_it =
        |spec: &DependencySpec| directory.resolve(&spec.kind, client).as_ref() == Some(&target);
    ((is_echoed && is_evident(subject, directory, &target)) || unbound.any(is_it)).then_some(target)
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
        let many = matches!(schema.ty, Type::List(_));
        let can_hold = *schema.leaf() == Type::String
            || (*schema.leaf() == Type::Integer && subject.is_inferred());
        let target = target(subject, self.directory, path);
        let is_id = match subject.field(path).refers_to.as_deref() {
            Some(kind) => !kind.is_empty(),
            // Any other ID is no more than a value.
            None if subject.is_inferred() || subject.settings.is_custom() => {
                target.is_some() && subject.resource.id_field.as_deref() != Some(path)
            }
            None => subject.is_parent(path) || stem(name).1,
        };
        if !can_hold || !is_id {
            return None;
        }
        let selectable =
            !nested && !many && (subject.is_parent(path) || subject.echo(path).is_some());
        Some(Slot { path: path.to_owned(), nested, writable: true, required, selectable, target })
    }
}
