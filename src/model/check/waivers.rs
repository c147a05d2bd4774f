//! Finds mistakes in `required-unless` and `newest-by`.

use super::Checker;
use crate::stages::config::KindSettings;

impl Checker<'_> {
    pub(super) fn waivers(&mut self, settings: &KindSettings) {
        let kind = self.kind;
        let optional = kind.inputs.iter().filter(|it| !it.required).map(|it| &it.wire);
        let optional = Vec::from_iter(optional);
        for (path, field) in &settings.fields {
            let (keys, before) = (["fields", path, "required-unless"], self.problems.len());
            for wire in field.required_unless.iter().flatten() {
                self.among(&keys, wire, &optional, "a spec may have or leave out");
            }
            let is_asked = field.required_unless.as_ref().is_some_and(|it| !it.is_empty());
            let is_waived = kind.waivers.contains_key(path);
            if is_asked && !is_waived && self.problems.len() == before {
                let help = "it is for a required top-level text or reference, in no group or path, \
                            and for no secret that an update takes";
                self.report_idle(path, "required-unless", help);
            }
            if field.when_absent.is_some() && !is_waived {
                self.report_idle(path, "when-absent", "it needs `required-unless`");
            }
        }
        if let Some(wire) = settings.newest_by.as_ref().filter(|it| !it.is_empty())
            && kind.newest_by.is_none()
        {
            let message = format!("an import cannot take the newest by `{wire}`");
            let help = "name a time or a whole number at the top of the status, of a kind that has \
                        a list, and an import filter with no `newest` of its own";
            self.report(&["newest-by"], message, help);
        }
    }
}
