//! Keeps in the spec the objects by which a request names another resource.
//!
//! A document often describes such an object by the schema that replies have for it, in which the
//! ID is `readOnly`.

use super::fields::HANDLES;
use super::{Draft, Topic};
use crate::problem::quoted;
use crate::stages::api::{Fields, Schema};

impl Draft<'_> {
    pub(super) fn links(&mut self) {
        let mut create = self.resource.create.fields.clone();
        let mut opened = Vec::new();
        open(&mut create, "", true, &mut opened);
        if self.edition.is_first() {
            for Opened { path, .. } in opened.into_iter().filter(|it| it.is_needed) {
                let text = format!("a create needs `{path}`, which this edition's spec lacks");
                self.assume(Topic::Setting("openapi.edition".to_owned()), text);
            }
            return;
        }
        self.resource.create.fields = create;
        if let Some(update) = &mut self.resource.update {
            open(&mut update.fields, "", false, &mut Vec::new());
        }
        for Opened { path, fields, .. } in opened {
            let (names, quote) =
                (quoted(&fields, "and"), if path.contains('.') { "\"" } else { "" });
            let text = format!("`{path}` is taken to be given by its {names}, despite `readOnly`");
            self.assume(Topic::Setting(format!("fields.{quote}{path}{quote}.drop")), text);
        }
    }
}

/// An object some of whose fields have been made writable.
struct Opened {
    path: String,
    fields: Vec<String>,
    /// Whether a create needs it, and it had no writable field.
    is_needed: bool,
}

fn open(fields: &mut Fields, prefix: &str, is_needed: bool, opened: &mut Vec<Opened>) {
    for (name, schema) in fields.iter_mut().filter(|(_, schema)| !schema.read_only) {
        let (path, is_required) = (format!("{prefix}{name}"), schema.required);
        let Some(inner) = schema.fields_mut().filter(|inner| !inner.is_empty()) else { continue };
        open(inner, &format!("{path}."), is_needed && is_required, opened);
        let is_closed = inner.values().all(|field| field.read_only);
        let names = to_open(inner, is_closed, is_required);
        names.iter().for_each(|name| inner[name].read_only = false);
        if !is_closed {
            names.iter().for_each(|name| inner[name].required = false);
        }
        if !names.is_empty() {
            let is_needed = is_needed && is_required && is_closed;
            opened.push(Opened { path, fields: names, is_needed });
        }
    }
}

/// The `readOnly` fields without which a request could not say what it means.
fn to_open(fields: &Fields, is_closed: bool, is_required: bool) -> Vec<String> {
    let handle = HANDLES.iter().copied().find(|handle| fields.contains_key(*handle));
    let is_wanted = |name: &str, field: &Schema| match (is_closed, is_required, handle) {
        (true, true, None) => true,
        (true, true, Some(handle)) => name == handle || field.required,
        (true, false, _) | (false, true, _) => name == "id",
        (false, false, _) => false,
    };
    // An object that has required fields of its own is a part of this resource, and no link.
    let is_part = fields.values().any(|field| field.required && !field.read_only);
    let wanted = fields.iter().filter(|(name, it)| !is_part && it.read_only && is_wanted(name, it));
    wanted.map(|(name, _)| name.clone()).collect()
}
