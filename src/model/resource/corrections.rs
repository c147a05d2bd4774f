//! Applies the settings that correct an API's description.

use indexmap::IndexMap;

use super::field_lists;
use crate::field_path::FieldPath;
use crate::stages::api::{Fields, Limits, Operation, Resource, Schema, Type, Verb};
use crate::stages::config::{ApiSettings, FieldSettings, Form, KindSettings, Part, Tags};

const PARTS: [Part; 5] = [Part::Create, Part::Update, Part::Spec, Part::Response, Part::Filter];

/// Whether settings were written for one resource or for many.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// They may add fields to it.
    One,
    /// They touch only the fields that a resource has in some part.
    Many,
}

/// Corrects `resource`. Returns a line for each correction that changed nothing.
pub fn apply(resource: &mut Resource, settings: &KindSettings, reach: Reach) -> Vec<String> {
    let mut idle = Vec::new();
    calls(resource, &settings.api);
    for (path, field) in &settings.fields {
        if let Some(wire_name) = &field.wire_name
            && !respell(resource, path, wire_name)
        {
            idle.push(format!("`{path}` is not there to be respelt"));
        }
        if let Some((own, update)) = field.update_name.as_ref().zip(resource.update.as_mut())
            && let Some(schema) = update.fields.shift_remove(own)
        {
            update.fields.insert(path.clone(), schema);
        }
    }
    for (path, field) in &settings.fields {
        if reach == Reach::One || find(resource, path).is_some() {
            idle.extend(presence(resource, path, field));
            idle.extend(schema(resource, path, field));
        }
    }
    idle
}

/// The field at a dotted path, from the first part that has it.
pub fn find<'a>(resource: &'a Resource, path: &str) -> Option<&'a Schema> {
    PARTS.into_iter().find_map(|part| lookup(fields(resource, part)?, path))
}

/// The dotted path of every field in any part.
pub fn paths(resource: &Resource) -> Vec<String> {
    fn walk(fields: &Fields, prefix: &str, found: &mut Vec<String>) {
        for (name, schema) in fields {
            found.push(format!("{prefix}{name}"));
            if let Some(inner) = schema.fields() {
                walk(inner, &format!("{prefix}{name}."), found);
            }
        }
    }
    let mut found = Vec::new();
    for fields in PARTS.into_iter().filter_map(|part| fields(resource, part)) {
        walk(fields, "", &mut found);
    }
    found
}

/// The field at a dotted path. A name may itself hold dots.
pub fn lookup<'a>(fields: &'a Fields, path: &str) -> Option<&'a Schema> {
    FieldPath::new(path).find(fields, |fields, name| fields.get(name), Schema::fields)
}

/// Corrects the paths, methods and envelopes.
pub fn calls(resource: &mut Resource, api: &ApiSettings) {
    fn set(slot: &mut Option<String>, given: Option<&String>) {
        if let Some(text) = given {
            *slot = Some(text.clone()).filter(|text| !text.is_empty());
        }
    }
    if let Some(path) = &api.path {
        resource.item_path = format!("{path}/{{id}}");
        resource.path.clone_from(path);
    }
    if let Some(path) = &api.item_path {
        resource.item_path.clone_from(path);
    }
    set(&mut resource.list_path, api.list_path.as_ref());
    set(&mut resource.id_field, api.id_field.as_ref());
    set(&mut resource.envelope, api.envelope.as_ref());
    set(&mut resource.list_key, api.list_key.as_ref());
    set(&mut resource.list_item_envelope, api.list_item_envelope.as_ref());
    set(&mut resource.microversion, api.microversion.as_ref());
    if let Some(verb) = api.create_verb {
        resource.create.verb = verb;
    }
    let listed = api.fields.clone().unwrap_or_default();
    if api.update == Some(true) || api.update_verb.is_some() || listed.update.is_some() {
        let update =
            resource.update.get_or_insert(Operation { verb: Verb::Put, ..Operation::default() });
        update.verb = api.update_verb.unwrap_or(update.verb);
        set(&mut update.json_patch, api.json_patch.as_ref());
    }
    if api.update == Some(false) {
        resource.update = None;
    }
    if let Some(tags) = api.tags {
        resource.tags_endpoint = tags == Tags::Endpoint;
    }
    let lists = [listed.create, listed.update, listed.spec, listed.response, listed.filter];
    for (part, listed) in PARTS.into_iter().zip(lists) {
        let Some(listed) = listed else { continue };
        let mut known = Fields::new();
        if part != Part::Spec {
            known.extend(resource.response.clone());
            known.extend(resource.create.fields.clone());
        }
        if let Some(fields) = fields_mut(resource, part) {
            field_lists::restrict(fields, &listed, &known);
        }
    }
}

fn respell(resource: &mut Resource, path: &str, wire_name: &str) -> bool {
    let mut found = false;
    for part in PARTS {
        if let Some((fields, name)) = holder(resource, part, path)
            && let Some((index, _, schema)) = fields.shift_remove_full(name)
        {
            found = true;
            if !fields.contains_key(wire_name) {
                fields.shift_insert(index, wire_name.to_owned(), schema);
            }
        }
    }
    found
}

fn presence(resource: &mut Resource, path: &str, field: &FieldSettings) -> Vec<String> {
    let mut idle = Vec::new();
    let known = field.add.as_ref().and_then(|_| find(resource, path)).cloned();
    let known = known.unwrap_or_else(|| Type::String.into());
    for &part in field.add.iter().flatten() {
        match holder(resource, part, path) {
            Some((fields, name)) if !fields.contains_key(name) => {
                let schema = Schema {
                    required: false,
                    read_only: false,
                    write_only: false,
                    ..known.clone()
                };
                fields.insert(name.to_owned(), schema);
            }
            _ => idle.push(format!("`{path}` cannot be added to {part:?}")),
        }
    }
    for &part in field.remove.iter().flatten() {
        if holder(resource, part, path)
            .and_then(|(fields, name)| fields.shift_remove(name))
            .is_none()
        {
            idle.push(format!("`{path}` is not in {part:?}"));
        }
    }
    idle
}

fn schema(resource: &mut Resource, path: &str, field: &FieldSettings) -> Option<String> {
    let mut retyped = false;
    for part in PARTS {
        let Some(schema) =
            holder(resource, part, path).and_then(|(fields, name)| fields.get_mut(name))
        else {
            continue;
        };
        if let Some(ty) = field.ty.as_ref().filter(|ty| !same_kind(&ty.0, &schema.ty)) {
            (schema.ty, schema.limits, schema.default) = (ty.0.clone(), Limits::default(), None);
            retyped = true;
        }
        if field.form == Some(Form::IdObjects)
            && part != Part::Response
            && schema.fields().is_some()
        {
            schema.ty = Type::List(Box::new(Type::String.into()));
        }
        schema.required = field.required.unwrap_or(schema.required);
        schema.limits.max_items = field.max_items.or(schema.limits.max_items);
        limits(leaf(schema), field);
    }
    let idle = field.ty.is_some() && field.add.is_none() && !retyped;
    idle.then(|| format!("`{path}` has that type already"))
}

/// Whether a type as written in settings, which has no fields or limits, describes `actual`.
fn same_kind(written: &Type, actual: &Type) -> bool {
    match (written, actual) {
        (Type::List(a), Type::List(b)) | (Type::Map(a), Type::Map(b)) => same_kind(&a.ty, &b.ty),
        _ => std::mem::discriminant(written) == std::mem::discriminant(actual),
    }
}

fn leaf(schema: &mut Schema) -> &mut Limits {
    match &mut schema.ty {
        Type::List(item) => leaf(item),
        _ => &mut schema.limits,
    }
}

fn limits(limits: &mut Limits, field: &FieldSettings) {
    for (slot, given) in
        [(&mut limits.format, &field.format), (&mut limits.pattern, &field.pattern)]
    {
        if let Some(text) = given {
            *slot = Some(text.clone()).filter(|text| !text.is_empty());
        }
    }
    if let Some(values) = &field.values {
        limits.values.clone_from(values);
    }
    limits.minimum = field.minimum.clone().or(limits.minimum.take());
    limits.maximum = field.maximum.clone().or(limits.maximum.take());
    limits.min_length = field.min_length.or(limits.min_length);
    limits.max_length = field.max_length.or(limits.max_length);
}

fn fields(resource: &Resource, part: Part) -> Option<&Fields> {
    match part {
        Part::Create => Some(&resource.create.fields),
        Part::Update => resource.update.as_ref().map(|update| &update.fields),
        Part::Response => Some(&resource.response),
        Part::Filter => Some(&resource.filters),
        Part::Spec => Some(&resource.spec_only),
    }
}

fn fields_mut(resource: &mut Resource, part: Part) -> Option<&mut Fields> {
    match part {
        Part::Create => Some(&mut resource.create.fields),
        Part::Update => resource.update.as_mut().map(|update| &mut update.fields),
        Part::Response => Some(&mut resource.response),
        Part::Filter => Some(&mut resource.filters),
        Part::Spec => Some(&mut resource.spec_only),
    }
}

/// The fields among which a dotted path ends, and its last name.
pub fn holder<'a, 'p>(
    resource: &'a mut Resource,
    part: Part,
    path: &'p str,
) -> Option<(&'a mut Fields, &'p str)> {
    fn descend<'a, 'p>(
        fields: &'a mut IndexMap<String, Schema>,
        path: FieldPath<'p>,
    ) -> Option<(&'a mut Fields, &'p str)> {
        match path.split() {
            Some((outer, rest)) if !fields.contains_key(path.as_str()) => {
                descend(fields.get_mut(outer)?.fields_mut()?, rest)
            }
            _ => Some((fields, path.as_str())),
        }
    }
    descend(fields_mut(resource, part)?, FieldPath::new(path))
}
