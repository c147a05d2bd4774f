//! Fields that stored objects may have under an earlier name.
//!
//! An object gets today's names as it is read, so nothing else knows of the earlier ones. Above all,
//! a field that has only changed its name must not look like one that was removed.

use serde_json::Value;

use crate::field_path::FieldPath;

/// An earlier name of a field.
///
/// `within` leads to the object that has the field, by today's names, with dots and through lists:
/// `addresses`. It is empty for a field at the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Renamed {
    pub(crate) part: Part,
    pub(crate) within: &'static str,
    pub(crate) from: &'static str,
    pub(crate) to: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Spec,
    Filter,
    Status,
}

impl Renamed {
    /// A field of `spec.resource`.
    pub const fn spec(within: &'static str, from: &'static str, to: &'static str) -> Self {
        let part = Part::Spec;
        Self {
            part,
            within,
            from,
            to,
        }
    }

    /// A field of `spec.import.filter`.
    pub const fn filter(within: &'static str, from: &'static str, to: &'static str) -> Self {
        Self {
            part: Part::Filter,
            ..Self::spec(within, from, to)
        }
    }

    /// A field of `status.resource`. It is written under both names.
    pub const fn status(within: &'static str, from: &'static str, to: &'static str) -> Self {
        Self {
            part: Part::Status,
            ..Self::spec(within, from, to)
        }
    }

    /// Gives today's names to a whole object in the standard envelope.
    pub(crate) fn in_object(all: &[Self], object: &mut Value) {
        FieldPath::new("spec").visit(object, &mut |spec| Self::in_spec(all, spec));
        FieldPath::new("status").visit(object, &mut |status| Self::in_status(all, status));
    }

    /// Likewise for its spec.
    pub(crate) fn in_spec(all: &[Self], spec: &mut Value) {
        for renamed in all {
            renamed.in_stated(spec);
            renamed.in_paths(spec, "managedOptions.ignoreFields");
        }
    }

    /// Likewise for its status, with the record of what the spec has stated.
    pub(crate) fn in_status(all: &[Self], status: &mut Value) {
        for renamed in all {
            if renamed.part == Part::Status {
                renamed.rename(status, "resource");
            } else if let Some(stated) = status.get_mut("stated") {
                renamed.in_stated(stated);
                for record in ["progress", "hidden", "ignored", "secretVersions"] {
                    renamed.in_paths(stated, record);
                }
            }
        }
    }

    /// Repeats the fields of a status under their earlier names, for those who still read them.
    pub(crate) fn repeat_in_status(all: &[Self], status: &mut Value) {
        for renamed in all.iter().rev().filter(|it| it.part == Part::Status) {
            renamed.each(status, "resource", &mut |object| {
                if let Some(value) = object.get(renamed.to).cloned() {
                    object[renamed.from] = value;
                }
            });
        }
    }

    /// A spec and the record of one have their fields in the same places.
    fn in_stated(&self, value: &mut Value) {
        match self.part {
            Part::Spec => self.rename(value, "resource"),
            Part::Filter => self.rename(value, "import.filter"),
            Part::Status => {}
        }
    }

    /// Today's name wins. The CRD lets the two differ only where the earlier has the default.
    fn rename(&self, value: &mut Value, root: &str) {
        self.each(value, root, &mut |object| {
            if let Some(object) = object.as_object_mut()
                && let Some(earlier) = object.remove(self.from)
            {
                object.entry(self.to).or_insert(earlier);
            }
        });
    }

    /// Calls `change` with each object that may have the field.
    fn each(&self, value: &mut Value, root: &str, change: &mut dyn FnMut(&mut Value)) {
        let mut holder = |holder: &mut Value| match holder {
            Value::Array(items) => items.iter_mut().for_each(&mut *change),
            _ => change(holder),
        };
        FieldPath::new(root).visit(value, &mut |root| {
            FieldPath::new(self.within).visit(root, &mut holder);
        });
    }

    /// Changes the paths in `spec.resource` that are the items, or the keys, of what is at `at`.
    fn in_paths(&self, value: &mut Value, at: &str) {
        match FieldPath::new(at).get_mut(value) {
            Ok(Value::Array(paths)) if self.part == Part::Spec => {
                for path in paths {
                    if let Value::String(path) = path {
                        *path = self.in_path(path);
                    }
                }
            }
            Ok(Value::Object(by_path)) if self.part == Part::Spec => {
                let entries = std::mem::take(by_path).into_iter();
                by_path.extend(entries.map(|(path, value)| (self.in_path(&path), value)));
            }
            _ => {}
        }
    }

    fn in_path(&self, path: &str) -> String {
        let mut steps: Vec<_> = path.split('.').map(str::to_owned).collect();
        let outer = self.within.split('.').filter(|key| !key.is_empty());
        let keys: Vec<_> = outer.chain([self.from]).collect();
        let names = steps.iter().map(|step| step.trim_end_matches("[]"));
        if names.take(keys.len()).eq(keys.iter().copied()) {
            let step = &mut steps[keys.len() - 1];
            *step = step.replacen(self.from, self.to, 1);
        }
        steps.join(".")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const ALL: &[Renamed] = &[
        Renamed::spec("", "users", "people"),
        Renamed::spec("people", "pinRef", "codeRef"),
        Renamed::spec("", "size", "room"),
        Renamed::filter("", "size", "room"),
        Renamed::status("", "users", "people"),
        Renamed::status("people", "age", "years"),
    ];

    fn object(people: &str, code: &str, room: &str, years: &str) -> Value {
        let resource = json!({people: [{code: "a", "size": 1}], room: 2});
        let import = json!({"filter": {room: 2}});
        json!({
            "spec": {
                "resource": resource, "import": import,
                "managedOptions": {"ignoreFields": [room, "sizes"]},
            },
            "status": {
                "resource": {people: [{years: 3}], "size": 2},
                "stated": {
                    "resource": resource, "import": import, "progress": {room: "Sent"},
                    "hidden": [people], "ignored": [room],
                    "secretVersions": {format!("{people}[].{code}"): 7},
                },
            },
        })
    }

    #[test]
    fn an_object_and_its_record_get_todays_names() {
        let today = object("people", "codeRef", "room", "years");
        for mut stored in [object("users", "pinRef", "size", "age"), today.clone()] {
            Renamed::in_object(ALL, &mut stored);
            assert_eq!(stored, today);
        }
    }

    #[test]
    fn todays_name_wins() {
        let mut spec = json!({"resource": {"size": 1, "room": 2}});
        Renamed::in_spec(ALL, &mut spec);
        assert_eq!(spec, json!({"resource": {"room": 2}}));
    }

    #[test]
    fn a_status_is_written_under_both_names() {
        let mut status = json!({"resource": {"people": [{"years": 3}]}});
        Renamed::repeat_in_status(ALL, &mut status);
        let people = json!([{"years": 3, "age": 3}]);
        assert_eq!(
            status["resource"],
            json!({"people": people, "users": people})
        );
    }
}
