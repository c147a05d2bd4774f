//! Decides the fields of replies and of `status.resource`.

use super::limits::format;
use super::names::{self, Holds, Names};
use super::{docs, secrecy, slots, types};
use crate::field_path::FieldPath;
use crate::naming::{self, Scope};
use crate::stages::api::{Fields, Limits, Schema, Type};
use crate::stages::model::kind::shape::{self, Name, Object, Shape};
use crate::stages::model::kind::{Echo, Input, Output};
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::resource::Subject;

/// The fields of a reply. The one that holds the ID is always among them, as a string.
pub fn decide(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    id_field: &str,
    names: &mut Names,
) -> Vec<Output> {
    let mut fields = subject.resource.response.clone();
    fields.shift_insert(0, id_field.to_owned(), Type::String.into());
    let mut outputs = Builder { subject, directory, names, id_field }.fields(&fields, "");
    outputs.sort_by_key(|output| {
        [id_field, subject.name_field(), "description"].map(|first| output.wire != first)
    });
    outputs
}

/// The inputs that replies hold inside another field.
pub fn echoes(subject: &Subject<'_>, directory: &Directory<'_>, inputs: &[Input]) -> Vec<Echo> {
    let echo = |(wire, schema): (&String, &Schema)| {
        let path =
            subject.echo(wire).filter(|path| path.inner.is_some() && !subject.is_dropped(wire))?;
        let many = matches!(schema.ty, Type::List(_));
        let input = inputs.iter().find(|input| input.wire == *wire);
        let doc = docs::output(
            subject,
            wire,
            schema,
            input.and_then(Input::reference).map(|r| r.kind.as_str()),
        );
        let mut status = status_name(subject, directory, wire, schema);
        // The objects that hold the IDs have the field's own name.
        if let Some(input) = input.filter(|_| path.outer == *wire) {
            let own = Name::parse(&input.name.json.replace("Ref", "ID"));
            status = subject
                .field(wire)
                .status_name
                .as_ref()
                .filter(|_| subject.is_inferred())
                .map_or(own, |name| Name::parse(name));
        }
        Some(Echo { wire: wire.clone(), path, many, status, doc })
    };
    subject.writable.iter().filter_map(echo).collect()
}

fn status_name(
    subject: &Subject<'_>,
    directory: &Directory<'_>,
    path: &str,
    schema: &Schema,
) -> Name {
    let settings = subject.field(path);
    if let Some(name) = &settings.status_name {
        return Name::parse(name);
    }
    let is_top_level = subject.resource.response.contains_key(path);
    let wire = if is_top_level { path } else { FieldPath::new(path).last() };
    let many = matches!(schema.ty, Type::List(_));
    let target = slots::target(subject, directory, path);
    let holds = target.as_ref().map_or(Holds::Value, |target| Holds::Id { target, many });
    names::in_status(wire, settings.rename.as_deref(), holds)
}

/// Takes back the settings that suit the field in requests, or its former type, but not this one.
fn fit(output: &mut Output) {
    if let (Some(_), Shape::String(limits)) = (&output.output_key, &mut output.shape) {
        limits.format = None;
    }
    let shape = &output.shape;
    output.form.take_if(|form| !shape.takes(*form));
    output.status_default.take_if(|value| !shape.is_scalar() || !types::admits(shape, value));
}

struct Builder<'a> {
    subject: &'a Subject<'a>,
    directory: &'a Directory<'a>,
    names: &'a mut Names,
    id_field: &'a str,
}

impl Builder<'_> {
    fn fields(&mut self, fields: &Fields, prefix: &str) -> Vec<Output> {
        let subject = self.subject;
        let mut rust_names = Scope::default();
        let mut outputs = Vec::new();
        for (wire, schema) in fields {
            let path = format!("{prefix}{wire}");
            let is_id = path == self.id_field;
            let output_key = subject.field(&path).output_key.clone();
            if !is_id
                && output_key.is_none()
                && (subject.is_dropped(&path)
                    || schema.write_only
                    || subject.is_secret(&path, schema))
            {
                continue;
            }
            // `status.id` has the ID already, but a name is worth repeating.
            let is_news = !is_id || path == subject.name_field();
            // A list that is shared with others has no bound.
            let is_shared = subject.field(&path).changes.is_some();
            let shown = subject.field(&path).status.unwrap_or(is_news && !is_shared);
            let shown = shown && output_key.is_none();
            let target = slots::target(subject, self.directory, &path)
                .filter(|_| schema.fields().is_none() || !subject.is_inferred());
            let mut output = Output {
                wire: wire.clone(),
                wire_rust: rust_names.claim(naming::rust_field(wire)),
                status: shown.then(|| status_name(subject, self.directory, &path, schema)),
                doc: docs::output(subject, &path, schema, target.as_ref().map(|t| t.kind.as_str())),
                shape: match (&target, &schema.ty) {
                    // IDs are text to Kubernetes, whatever they are to the API.
                    (Some(_), Type::Integer) => Shape::String(Limits::default()),
                    (Some(_), Type::List(item)) if item.ty == Type::Integer => {
                        shape::list(Shape::String(Limits::default()))
                    }
                    _ => self.shape(schema, &path, false),
                },
                form: subject.field(&path).form.filter(|form| form.is_of_crd()),
                status_default: subject.field(&path).status_default.clone(),
                output_key,
            };
            if !subject.edition().is_first() && secrecy::is_emptied(subject, &path, &output) {
                output.status = None;
            }
            outputs.push(output);
        }
        outputs.iter_mut().for_each(fit);
        outputs
    }

    /// Only a setting says so: descriptions call many a string a date-time that the API server would
    /// reject as one. Choices that are no times overrule it.
    fn is_a_time(&self, schema: &Schema, path: &str) -> bool {
        let settings = self.subject.field(path);
        let choices = settings.values.as_ref().unwrap_or(&schema.limits.values);
        settings.format.as_deref() == Some("date-time")
            && choices.iter().filter_map(|it| it.as_str()).all(|it| format::admits("date-time", it))
    }

    fn shape(&mut self, schema: &Schema, path: &str, is_item: bool) -> Shape<Output> {
        match &schema.ty {
            Type::List(item) if !is_item => shape::list(self.shape(item, path, true)),
            Type::Object(fields) => match self.fields(fields, &format!("{path}.")) {
                fields if fields.is_empty() => types::plain(schema),
                fields => Shape::Object(Object {
                    type_name: self.names.ty(path, is_item, "Status"),
                    wire_type_name: self.names.ty(path, is_item, "Reply"),
                    fields,
                }),
            },
            Type::String if self.is_a_time(schema, path) => {
                Shape::String(Limits { format: Some("date-time".to_owned()), ..Limits::default() })
            }
            _ => types::plain(schema),
        }
    }
}
