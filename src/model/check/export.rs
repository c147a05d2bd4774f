//! Finds mistakes in a kind's settings for exports.

use super::Checker;
use crate::field_path::FieldPath;
use crate::stages::config::ExportSettings;

impl Checker<'_> {
    pub(super) fn export(&mut self, settings: &ExportSettings) {
        let kind = self.kind;
        let optional = kind.inputs.iter().filter(|input| !input.required);
        let optional = Vec::from_iter(optional.map(|input| &input.wire));
        for wire in settings.omit.iter().flatten() {
            self.among(&["export", "omit"], wire, &optional, "a spec can do without");
        }
        let replied = Vec::from_iter(self.subject.resource.response.keys());
        if let Some(wire) = settings.owner.as_ref().filter(|it| !it.is_empty()) {
            self.among(&["export", "owner"], wire, &replied, "a reply has");
        }
        for (key, patterns) in [("only", &settings.only), ("except", &settings.except)] {
            for pattern in patterns.iter().flatten() {
                if pattern.is_empty() {
                    let message = "an empty pattern fits every resource".to_owned();
                    self.report(&["export", key], message, "give it a field, or remove it");
                }
                for path in pattern.keys().filter(|path| !replied.contains(path)) {
                    let (outer, _) = FieldPath::new(path).outermost();
                    self.among(&["export", key], &outer.to_owned(), &replied, "a reply has");
                }
            }
        }
    }
}
