//! How a resource becomes the spec that describes it.

use serde_json::Value;

use crate::field_path::FieldPath;
use crate::rest::Pattern;

/// What `manager export` has to know of a kind.
///
/// A spec is made from `status.resource`, so it has no secret that a status would not show.
///
/// ```
/// use orc_runtime::{Export, Mirror};
///
/// const TOYS: Export = Export::new(&[
///     Mirror::new("name"),
///     Mirror::new("shelfRef").of("shelfID").required(),
///     Mirror::unshown("pinRef"),
/// ])
/// .named_by("name")
/// .except(&[&[("made_by", "system")]]);
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Export {
    pub(super) mirrors: &'static [Mirror],
    pub(super) name: Option<&'static str>,
    pub(super) owner: Option<&'static str>,
    pub(super) only: &'static [Pattern],
    pub(super) except: &'static [Pattern],
    pub(super) exclusive: &'static [&'static [&'static str]],
    pub(super) is_cloud_wide: bool,
}

/// A place in `spec.resource`, and the place in `status.resource` that has its value.
///
/// Paths are dotted, and `[]` stands for each item of a list.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Mirror {
    path: &'static str,
    source: Source,
    is_respelt: bool,
    is_required: bool,
    fallback: Option<Fallback>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Source {
    Status(&'static str),
    Id,
    None,
}

/// JSON text for a place that the status has nothing for.
#[derive(Debug, Clone, Copy)]
enum Fallback {
    True(&'static str),
    StandIn(&'static str),
}

impl Export {
    /// A kind whose spec has these fields.
    pub const fn new(mirrors: &'static [Mirror]) -> Self {
        Self {
            mirrors,
            name: None,
            owner: None,
            only: &[],
            except: &[],
            exclusive: &[],
            is_cloud_wide: false,
        }
    }

    /// The field of `status.resource` after which an object is named.
    pub const fn named_by(mut self, field: &'static str) -> Self {
        self.name = Some(field);
        self
    }

    /// The field by which a listing can be narrowed to one project, if it is not the collection's
    /// project field.
    pub const fn owner(mut self, field: &'static str) -> Self {
        self.owner = Some(field);
        self
    }

    /// Only what fits one of these patterns is a resource of this kind. Each pairs fields of a
    /// reply with texts, as those of [`Children`](crate::Children) do.
    pub const fn only(
        mut self,
        patterns: &'static [&'static [(&'static str, &'static str)]],
    ) -> Self {
        self.only = patterns;
        self
    }

    /// What fits one of these patterns has been made by the cloud itself, and is left out.
    pub const fn except(
        mut self,
        patterns: &'static [&'static [(&'static str, &'static str)]],
    ) -> Self {
        self.except = patterns;
        self
    }

    /// Groups of fields, of each of which a spec has exactly one. The first that has a value stays.
    pub const fn exclusive(mut self, groups: &'static [&'static [&'static str]]) -> Self {
        self.exclusive = groups;
        self
    }

    /// Its resources belong to no project, so they are exported only if `--kinds` names the kind.
    pub const fn cloud_wide(mut self) -> Self {
        self.is_cloud_wide = true;
        self
    }

    /// The spec of the resource `id`. References still hold IDs.
    pub(super) fn spec_of(&self, id: &str, status: &Value) -> Value {
        let mut spec = Value::Object(Default::default());
        for mirror in self.mirrors {
            match mirror.source {
                Source::Status(source) => mirror.copy(mirror.path, &mut spec, source, status),
                Source::Id => FieldPath::new(mirror.path).put(&mut spec, id.into()),
                Source::None => {}
            }
        }
        spec
    }

    /// Whether no spec can do without this top-level field.
    pub(super) fn requires(&self, field: &str) -> bool {
        let mut mirrors = self.mirrors.iter();
        mirrors.any(|it| it.is_required && top(it.path) == field)
    }

    /// The text that a field has if nothing says otherwise.
    pub(super) fn usual(&self, field: &str) -> Option<String> {
        match self.mirrors.iter().find(|it| it.path == field)?.fallback? {
            Fallback::True(json) => serde_json::from_str(json).ok(),
            Fallback::StandIn(_) => None,
        }
    }

    /// The top-level fields that no status shows, and that no other can replace.
    pub(super) fn unshown(&self) -> impl Iterator<Item = &'static str> {
        let mirrors = self.mirrors.iter().filter(|it| it.source == Source::None);
        let lacking = mirrors.filter(|it| !matches!(it.fallback, Some(Fallback::True(_))));
        let is_alternative = |path: &&str| self.exclusive.iter().any(|it| it.contains(path));
        lacking
            .map(|it| it.path)
            .filter(move |it| !is_alternative(it))
    }

    /// Gives the spec of the object `name` all that it has to have, and no more than it may. Returns
    /// the fields whose values are only stand-ins, or else a field for which there is none.
    pub(super) fn complete(
        &self,
        spec: &mut Value,
        name: &str,
    ) -> Result<Vec<&'static str>, &'static str> {
        let has =
            |spec: &Value, path: &str| FieldPath::new(outside_lists(path)).get(spec).is_some();
        let mut needed = Vec::from_iter(self.mirrors.iter().filter(|it| it.is_required));
        for group in self.exclusive {
            let given = Vec::from_iter(group.iter().filter(|field| has(spec, field)));
            given
                .iter()
                .skip(1)
                .for_each(|field| FieldPath::new(field).remove(spec));
            if given.is_empty() {
                let mut mirrors = self.mirrors.iter();
                let first = mirrors.find(|it| group.contains(&it.path) && it.fallback.is_some());
                needed.push(first.ok_or(group[0])?);
            }
        }
        let mut stand_ins = Vec::new();
        for mirror in &needed {
            let path = outside_lists(mirror.path);
            let text = match mirror.fallback.filter(|_| !has(spec, path)) {
                None => continue,
                Some(Fallback::True(text)) => text,
                Some(Fallback::StandIn(text)) => {
                    stand_ins.push(path);
                    text
                }
            };
            let value = text.replace("{name}", name).parse().unwrap_or_default();
            FieldPath::new(path).put(spec, value);
        }
        let mut fields = needed.iter().map(|it| top(it.path));
        fields
            .find(|field| !has(spec, field))
            .map_or(Ok(stand_ins), Err)
    }
}

impl Mirror {
    /// A field that the status has at the same path.
    pub const fn new(path: &'static str) -> Self {
        Self::unshown(path).of(path)
    }

    /// A field that holds the resource's ID.
    pub const fn id(path: &'static str) -> Self {
        Self {
            source: Source::Id,
            ..Self::unshown(path)
        }
    }

    /// A field that no status shows.
    pub const fn unshown(path: &'static str) -> Self {
        Self {
            path,
            source: Source::None,
            is_respelt: false,
            is_required: false,
            fallback: None,
        }
    }

    /// Where the status has it.
    pub const fn of(mut self, source: &'static str) -> Self {
        self.source = Source::Status(source);
        self
    }

    /// One side has as a text what the other has as a number or a boolean.
    pub const fn respelt(mut self) -> Self {
        self.is_respelt = true;
        self
    }

    /// A spec must have the top-level field that it is, or is a part of.
    pub const fn required(mut self) -> Self {
        self.is_required = true;
        self
    }

    /// Its value, as JSON, if it is required and the status has none.
    pub const fn or(mut self, json: &'static str) -> Self {
        self.fallback = Some(Fallback::True(json));
        self
    }

    /// Like [`or`](Self::or) for a value that is only valid, and so is put in `ignoreFields`.
    /// `{name}` in it is the object's name.
    pub const fn stand_in(mut self, json: &'static str) -> Self {
        self.fallback = Some(Fallback::StandIn(json));
        self
    }

    /// Items keep their places, so that the fields of one come together. Where only one side is a
    /// list, the other is its first item.
    fn copy(&self, path: &str, spec: &mut Value, source: &str, status: &Value) {
        let (outer, inner) = split(source);
        let Some(found) = FieldPath::new(outer).get(status).filter(|it| !it.is_null()) else {
            return;
        };
        let items = match (inner, found) {
            (Some(_), Value::Array(items)) => items.as_slice(),
            _ => std::slice::from_ref(found),
        };
        match (split(path), inner) {
            ((list, Some(rest)), inner) => {
                let list = FieldPath::new(list);
                let mut copies = match list.take(spec) {
                    Ok(Value::Array(copies)) => copies,
                    _ => Vec::new(),
                };
                copies.resize(copies.len().max(items.len()), Value::Null);
                for (copy, item) in copies.iter_mut().zip(items) {
                    self.copy(rest, copy, inner.unwrap_or_default(), item);
                }
                list.put(spec, copies.into());
            }
            (_, Some(inner)) => items
                .iter()
                .take(1)
                .for_each(|it| self.copy(path, spec, inner, it)),
            (_, None) => FieldPath::new(path).put(spec, self.spelt(found)),
        }
    }

    fn spelt(&self, value: &Value) -> Value {
        match value {
            Value::String(text) if self.is_respelt => text
                .to_ascii_lowercase()
                .parse()
                .unwrap_or_else(|_| value.clone()),
            Value::Number(_) | Value::Bool(_) if self.is_respelt => value.to_string().into(),
            _ => value.clone(),
        }
    }
}

/// The top-level field that `path` is, or leads into.
pub(super) fn top(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

fn outside_lists(path: &str) -> &str {
    split(path).0
}

/// The path up to its first list, and that inside each item if there is one.
fn split(path: &str) -> (&str, Option<&str>) {
    match path.split_once("[]") {
        Some((list, rest)) => (list, Some(rest.trim_start_matches('.'))),
        None => (path, None),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TOYS: Export = Export::new(&[
        Mirror::new("size").respelt(),
        Mirror::new("wheels[].rim.colour").of("axles[].colour"),
        Mirror::new("wheels[].makerRef").of("axles[].makerID"),
        Mirror::new("ownerRef").of("owners[].id"),
        Mirror::new("shelfRefs[]").of("shelfID"),
        Mirror::new("tags").required().or("[]"),
        Mirror::new("boxRef")
            .of("boxID")
            .stand_in(r#""{name}-box""#),
        Mirror::new("bagRef").of("bagID"),
    ])
    .exclusive(&[&["boxRef", "bagRef"]]);

    #[test]
    fn a_status_becomes_a_spec_through_its_lists() {
        let status = json!({
            "size": "3", "axles": [{"makerID": "m"}, {"colour": "red"}], "shelfID": "s",
            "owners": [{"id": "a"}, {"id": "b"}], "createdAt": "now",
        });
        let wheels = json!([{"makerRef": "m"}, {"rim": {"colour": "red"}}]);
        let expected = json!({"size": 3, "wheels": wheels, "ownerRef": "a", "shelfRefs": ["s"]});
        assert_eq!(TOYS.spec_of("7", &status), expected);
    }

    #[test]
    fn a_spec_gets_what_it_needs_and_says_what_is_made_up() {
        let mut spec = json!({"boxRef": "a", "bagRef": "b"});
        assert_eq!(TOYS.complete(&mut spec, "toy"), Ok(vec![]));
        assert_eq!(spec, json!({"boxRef": "a", "tags": []}));

        let mut spec = json!({"tags": ["t"]});
        assert_eq!(TOYS.complete(&mut spec, "toy"), Ok(vec!["boxRef"]));
        assert_eq!(spec, json!({"boxRef": "toy-box", "tags": ["t"]}));

        let strict = Export::new(&const { [Mirror::new("size").required()] });
        assert_eq!(strict.complete(&mut json!({}), "toy"), Err("size"));
    }
}
