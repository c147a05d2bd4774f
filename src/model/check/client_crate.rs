//! Finds settings about HTTP on a kind whose calls are the user's own.

use super::Checker;
use crate::stages::config::{ApiSettings, KindSettings};

impl Checker<'_> {
    pub(super) fn client_crate(&mut self, settings: &KindSettings) {
        if settings.client_crate.is_none() {
            return;
        }
        let of_http = ApiSettings {
            reason: None,
            id_field: None,
            update: None,
            fields: None,
            adoptable_by: None,
            cascades_to: None,
            ..settings.api.clone()
        };
        if of_http != ApiSettings::default() {
            let help = "with a client crate it takes `id-field`, `update`, `fields`, `adoptable-by` and `cascades-to`";
            self.report(&["api"], "`api` has a setting about HTTP".to_owned(), help);
        }
        let whole = [
            ("operations", !settings.operations.is_empty()),
            ("errors", !settings.errors.is_empty()),
        ];
        let whole = whole.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| vec![key]);
        let with_items = settings.fields.iter().filter(|(_, field)| field.items.is_some());
        for keys in whole.chain(with_items.map(|(path, _)| vec!["fields", path, "items"])) {
            let message = format!("`{}` has no effect with a client crate", keys[keys.len() - 1]);
            self.report(&keys, message, "your own code makes the calls");
        }
    }
}
