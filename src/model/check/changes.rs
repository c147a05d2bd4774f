//! Finds mistakes in the settings of lists that are changed by a list of changes.

use super::Checker;
use crate::stages::config::{KindSettings, Method};

impl Checker<'_> {
    pub(super) fn changes(&mut self, settings: &KindSettings) {
        for (path, field) in settings.fields.iter().filter(|(_, field)| field.drop != Some(true)) {
            let Some(changes) = &field.changes else { continue };
            let (keys, kind) = (["fields", path, "changes"], self.kind);
            let Some(input) = kind.input(path).filter(|_| kind.changes.contains_key(path)) else {
                let help = "it is no top-level list of objects that replies show, or it is immutable, has `items` or is a client crate's";
                self.report_idle(path, "changes", help);
                continue;
            };
            let required = input.shape.fields().iter().filter(|field| field.required);
            let required: Vec<_> = required.map(|field| &field.wire).collect();
            for wire in &changes.key {
                self.among(&keys, wire, &required, "every item has");
            }
            if changes.key.is_empty() {
                let help = "list the fields in which an item agrees with the one that it replaces";
                self.report(&keys, "`key` is empty".to_owned(), help);
            }
            if matches!(changes.verb, Method::Get | Method::Delete) {
                let message = "this `verb` carries no changes".to_owned();
                self.report(&keys, message, "use `PATCH`, `POST` or `PUT`");
            }
        }
    }
}
