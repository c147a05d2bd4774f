//! Finds mistakes in the settings for children, older microversions and resources of users.

use super::Checker;
use crate::naming;
use crate::stages::config::{ApiSettings, Children, Holder};

impl Checker<'_> {
    pub(super) fn quirks(&mut self, api: &ApiSettings) {
        let kind = self.kind;
        if api.patch_replaces == Some(true) && kind.collection.json_patch.is_none() {
            let message = "`patch-replaces` has no effect".to_owned();
            self.report(&["api", "patch-replaces"], message, "it needs `json-patch`");
        }
        // The catalog's is checked too: without the field, one user's resource passes for another's.
        if let Some(field) = &kind.collection.quirks.user_field {
            let shown = kind.outputs.iter().filter(|output| output.status.is_some());
            let shown: Vec<_> = shown.map(|output| &output.wire).collect();
            self.among(
                &["api", "user-field"],
                field,
                &shown,
                "the status shows, as `api.user-field` needs",
            );
        }
        self.microversions(api);
        for (noun, listing) in api.children.iter().flatten() {
            self.children(noun, listing);
        }
    }

    fn microversions(&mut self, api: &ApiSettings) {
        let (collection, resource) = (&self.kind.collection, &self.subject.resource);
        let asked = collection.microversion.as_deref().and_then(version);
        let oldest = collection.quirks.oldest_microversion.as_deref().and_then(version);
        if let Some(text) = api.oldest_microversion.as_ref().filter(|text| !text.is_empty())
            && (oldest.is_none() || oldest > asked)
        {
            let message = format!("`{text}` is no microversion up to the one that is asked for");
            self.report(
                &["api", "oldest-microversion"],
                message,
                "write one like `2.1`, and set `microversion`",
            );
        }
        let updated = resource.update.iter().flat_map(|update| update.fields.keys());
        let sent: Vec<_> = resource.create.fields.keys().chain(updated).collect();
        for (field, text) in api.fields_since.iter().flatten() {
            let keys = ["api", "fields-since", field];
            self.among(&keys, field, &sent, "a request takes");
            if oldest.is_none() || version(text) <= oldest || version(text) > asked {
                let help = "it must be above `oldest-microversion`, and not above `microversion`";
                self.report(
                    &keys,
                    format!("`{text}` cannot be the first microversion with `{field}`"),
                    help,
                );
            }
        }
    }

    fn children(&mut self, noun: &str, listing: &Children) {
        let keys = |key| ["api", "children", noun, key];
        let (path, parents) = (&listing.path, &self.kind.collection.parents);
        let is_known = |name: &str| name == "id" || parents.iter().any(|parent| parent == name);
        if !naming::is_path(path) || !naming::parameters(path).all(is_known) {
            let help =
                "write segments of letters, digits and `-._~:`, or `{id}` or a parent's parameter";
            self.report(&keys("path"), format!("`{path}` is no valid path"), help);
        }
        if listing.reply.holder == Holder::Itself {
            let message = format!("`{}` leads to no list", listing.reply);
            self.report(&keys("reply"), message, "write it like `toys[]`, `[]` or `toys{}`");
        }
        let narrowing = listing.query.values().chain(listing.only.values());
        if !path.contains("{id}")
            && narrowing.clone().all(|value| naming::parameter(value).is_none())
        {
            let message = format!("every {noun} would count, whichever parent it has");
            self.report(&keys("path"), message, "use `{id}` in `path`, `query` or `only`");
        }
        let values = narrowing.chain(listing.except.iter().flat_map(|pattern| pattern.values()));
        let named =
            values.filter_map(|value| naming::parameter(value)).filter(|name| *name != "id");
        let replied: Vec<_> = self.subject.resource.response.keys().collect();
        for field in named.chain(listing.unless.keys().map(String::as_str)) {
            let outermost = crate::field_path::FieldPath::new(field).outermost().0;
            self.among(&["api", "children", noun], &outermost.to_owned(), &replied, "replies have");
        }
    }
}

fn version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use crate::Generator;

    fn actuator(settings: &str) -> Result<String, String> {
        let text = format!("version = 1\ncrate.name = 'demo'\n[kinds.KeyPair]\n{settings}");
        let rendered = Generator::new(&text).render().map_err(|problems| problems.to_string())?;
        Ok(rendered.files["src/kinds/key_pair/actuator.rs"].text.clone())
    }

    #[test]
    fn quirks_reach_the_actuator() {
        let toy = "api.children.toy = { path = '/v2.1/toys', reply = 'toys[]', only = { key = '{name}' }, paging.style = 'none' }";
        for (settings, expected) in [
            ("", r#".per_user("userID")"#),
            ("fields.user_id.status-name = 'owner'", r#".per_user("owner")"#),
            ("api.fields-since.type = '2.10'", r#".fields_since(&[("type", "2.10")])"#),
            (toy, r#"Operation::get("toys")"#),
            (toy, r#".only(&[("key", "{name}")])"#),
            (toy, ".paging(orc_runtime::Paging::None)"),
        ] {
            let code = actuator(settings).unwrap();
            assert!(code.contains(expected), "`{expected}` is not in:\n{code}");
        }
    }

    #[test]
    fn a_quirk_that_cannot_work_is_refused() {
        let toy = |rest: &str| format!("api.children.toy = {{ {rest} }}");
        for (settings, expected) in [
            ("api.patch-replaces = true".to_owned(), "has no effect"),
            (
                "fields.user_id.status = false".to_owned(),
                "`user_id` is no field that the status shows",
            ),
            ("api.oldest-microversion = '2.100'".to_owned(), "no microversion up to"),
            ("api.fields-since.type = '2.1'".to_owned(), "cannot be the first microversion"),
            ("api.fields-since.typo = '2.10'".to_owned(), "`typo` is no field"),
            (toy("path = 'toys/{box}', reply = '[]'"), "no valid path"),
            (toy("path = 'toys/{id}', reply = 'toys'"), "leads to no list"),
            (toy("path = 'toys', reply = '[]'"), "every toy would count"),
            (toy("path = 'toys', reply = '[]', query.key = '{nmae}'"), "`nmae` is no field"),
        ] {
            let said = actuator(&settings).unwrap_err();
            assert!(said.contains(expected), "`{expected}` is not in:\n{said}");
        }
    }
}
