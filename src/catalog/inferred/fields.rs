//! Works out what a resource's fields are for: where replies show an input, and what removes it.

use serde_json::Value;

use super::{Draft, Topic};
use crate::field_path::FieldPath;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::{FieldSettings, FilterMode, OnRemove};

/// The fields by which an object stands for another resource, best first. A choice has a `value`.
pub(super) const HANDLES: &[&str] =
    &["id", "uuid", "uid", "pk", "sid", "gid", "guid", "slug", "key", "value", "name"];
/// Those of the first edition.
const FIRST_HANDLES: &[&str] = &["id", "uuid", "uid", "slug", "key", "name"];

impl Draft<'_> {
    pub(super) fn field(&mut self, name: &str) -> &mut FieldSettings {
        self.settings.fields.entry(name.to_owned()).or_default()
    }

    /// A value that goes in as an ID may come back inside an object.
    pub(super) fn echoes(&mut self) {
        let resource = &self.resource;
        let updated = resource.update.iter().flat_map(|update| &update.fields);
        let sent: Fields = updated
            .chain(&resource.create.fields)
            .map(|(name, field)| (name.clone(), field.clone()))
            .collect();
        for (name, field) in sent.iter().filter(|(_, field)| !field.read_only) {
            let shown = self.resource.response.get(name);
            let is_first = self.edition.is_first();
            if shown.is_some_and(|it| is_alike(field, it) && (is_first || can_agree(field, it))) {
                continue;
            }
            let is_misshapen = shown.is_some();
            if !self.edition.is_first() && self.is_compared_in_part(name, field) {
                continue;
            }
            if let Some((outer, echo)) = self.holder_of(name, field) {
                self.assume(
                    Topic::Echo(name.clone()),
                    format!("replies are taken to show `{name}` as `{echo}`"),
                );
                self.field(name).echo = Some(echo);
                if outer == *name {
                    self.field(name).status = Some(false);
                }
            } else if is_misshapen {
                self.field(name).echo = Some(String::new());
                if self
                    .resource
                    .update
                    .as_ref()
                    .is_some_and(|update| update.fields.contains_key(name))
                {
                    self.assume(
                        Topic::Echo(name.clone()),
                        format!("replies have `{name}` in another shape, so it is immutable"),
                    );
                }
            }
        }
    }

    /// Whether the input `name` can be kept in step though replies lack it, or some of its fields.
    fn is_compared_in_part(&mut self, name: &str, field: &Schema) -> bool {
        if self.settings.fields.get(name).is_some_and(|it| it.secret == Some(true)) {
            return true;
        }
        let is_list = |schema: &Schema| matches!(schema.ty, Type::List(_));
        let shown = self.resource.response.get(name).filter(|it| is_list(it) == is_list(field));
        let Some((sent, shown)) = field.fields().zip(shown.and_then(Schema::fields)) else {
            return false;
        };
        let is_secret = |inner: &str| self.holds_a_secret(&format!("{name}.{inner}"));
        let open = sent.iter().filter(|(inner, it)| !it.read_only && !is_secret(inner));
        let (seen, unseen): (Vec<_>, Vec<_>) = open.partition(|(inner, it)| {
            shown.get(*inner).is_some_and(|shows| !shows.write_only && is_alike(it, shows))
        });
        if seen.is_empty() && !self.holds_a_secret(name) {
            return false;
        }
        let update = self.resource.update.as_ref();
        if !unseen.is_empty() && update.is_some_and(|it| it.fields.contains_key(name)) {
            let text =
                format!("replies show only a part of `{name}`, so drift in the rest goes unseen");
            self.assume(Topic::Echo(name.to_owned()), text);
        }
        true
    }

    /// The reply's object that stands for the input `name`, and the path of the value in it.
    fn holder_of(&mut self, name: &str, field: &Schema) -> Option<(String, String)> {
        let is_list = matches!(field.ty, Type::List(_));
        let stem =
            ["_ids", "_id", "Ids", "Id", "_uuid"].iter().find_map(|end| name.strip_suffix(end));
        let stem =
            stem.map(|stem| if is_list { crate::naming::plural(stem) } else { stem.to_owned() });
        let outer = [Some(name.to_owned()), stem]
            .into_iter()
            .flatten()
            .find(|it| self.resource.response.contains_key(it))?;
        let holder =
            self.resource.response.get_mut(&outer).filter(|it| {
                matches!(it.ty, Type::List(_)) == is_list && is_id_type(field.leaf())
            })?;
        let inside = holder.fields_mut()?;
        let fits = |handle: &&&str| inside.get(**handle).is_some_and(|it| it.ty == *field.leaf());
        let handles = if self.edition.is_first() { FIRST_HANDLES } else { HANDLES };
        let handle = handles.iter().find(fits)?;
        inside.insert((*handle).to_owned(), Schema { ty: Type::String, ..inside[*handle].clone() });
        let echo = format!("{}.{handle}", FieldPath::segment(&outer, is_list));
        Some((outer, echo))
    }

    /// What removing a description or tags does. No filter syntax for tags is usual.
    pub(super) fn conventions(&mut self) {
        for (name, field) in self.resource.create.fields.clone() {
            let can_be_empty = match field.ty {
                Type::String => {
                    name == "description"
                        && field.limits.min_length.is_none()
                        && field.limits.pattern.is_none()
                        && field.limits.values.is_empty()
                }
                Type::List(_) | Type::Map(_) => name == "tags" && field.limits.min_items.is_none(),
                _ => false,
            };
            if can_be_empty && !field.required {
                self.field(&name).on_remove = Some(OnRemove::Empty);
            }
            if name == "tags" {
                self.field(&name).filter = Some(FilterMode::Client);
            }
        }
    }
}

pub(super) fn is_id_type(ty: &Type) -> bool {
    matches!(ty, Type::String | Type::Integer)
}

/// Whether a value that was `sent` can be compared with what a reply `shows`.
pub(super) fn is_alike(sent: &Schema, shows: &Schema) -> bool {
    let is_nested = |ty: &Type| matches!(ty, Type::List(_) | Type::Map(_) | Type::Object(_));
    match (&sent.ty, &shows.ty) {
        (Type::Any, _)
        | (_, Type::Any)
        | (Type::Map(_), Type::Object(_))
        | (Type::Object(_), Type::Map(_)) => true,
        (Type::List(sent), Type::List(shows)) | (Type::Map(sent), Type::Map(shows)) => {
            is_alike(sent, shows)
        }
        (Type::Object(sent), Type::Object(shown)) => {
            let mut written = sent.iter().filter(|(_, field)| !field.read_only);
            shown.is_empty()
                || written.all(|(name, field)| {
                    shown.get(name).is_some_and(|shows| !shows.write_only && is_alike(field, shows))
                })
        }
        (sent, shows) => !is_nested(sent) && !is_nested(shows),
    }
}

/// Whether a value can be of both types. A word is no number, nor is a time or a boolean.
fn can_agree(sent: &Schema, shows: &Schema) -> bool {
    let spells = |value: &Value| {
        let spelt = value.as_str().and_then(|text| text.parse::<Value>().ok());
        spelt.is_some_and(
            |it| if shows.ty == Type::Boolean { it.is_boolean() } else { it.is_number() },
        )
    };
    match (&sent.ty, &shows.ty) {
        (Type::List(sent), Type::List(shows)) | (Type::Map(sent), Type::Map(shows)) => {
            can_agree(sent, shows)
        }
        (Type::String, Type::Integer | Type::Number | Type::Boolean) => {
            sent.limits.values.iter().filter(|it| !it.is_null()).all(spells)
                && !matches!(sent.limits.format.as_deref(), Some("date" | "date-time" | "uuid"))
        }
        (Type::Boolean, Type::Integer | Type::Number)
        | (Type::Integer | Type::Number, Type::Boolean) => false,
        (Type::Object(sent), Type::Map(shows)) => {
            sent.values().all(|sent| is_alike(sent, shows) && can_agree(sent, shows))
        }
        _ => true,
    }
}
