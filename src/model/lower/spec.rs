//! Decides the fields of `spec.resource`.

mod compared;
mod fit;
mod test_values;

use super::names::{self, Holds, Names};
use super::references::Bindings;
use super::{actions, changes, docs, slots, types, updates};
use crate::field_path::FieldPath;
use crate::naming::{self, Scope};
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::{Form, OnRemove};
use crate::stages::model::TAGS;
use crate::stages::model::kind::shape::{List, Name, Object, Shape};
use crate::stages::model::kind::{Input, Reference, Route, Send, Source, Update};
use crate::stages::model::resource::Subject;

/// The most references that one list may hold, unless the API or a setting says otherwise.
const MAX_REFERENCES: u64 = 64;

/// The fields of `spec.resource`: the name first, then as the description orders them.
pub fn decide(subject: &Subject<'_>, bindings: &Bindings, names: &mut Names) -> Vec<Input> {
    let mut builder = Builder { subject, bindings, names };
    let mut fields = subject.writable.clone();
    if updates::has_tags_endpoint(subject) && !fields.contains_key(TAGS) {
        fields.extend(
            subject.resource.response.get(TAGS).map(|tags| (TAGS.to_owned(), tags.clone())),
        );
    }
    let mut inputs = builder.fields(&fields, &Place::default()).unwrap_or_default();
    for input in &mut inputs {
        updates::decide(subject, input);
        // No reply has the entries together, so they cannot be compared.
        input.update.take_if(|it| input.flatten && matches!(it.route, Route::Body(_)));
        changes::decide(subject, input);
        actions::decide(subject, input);
        compared::decide(subject, input);
    }
    // A field that only an update takes, and that cannot be kept in step, would never be sent.
    inputs.retain(|input| {
        let own =
            subject.is_parent(&input.wire) || subject.resource.spec_only.contains_key(&input.wire);
        own || input.is_sent() || input.update.is_some()
    });
    inputs.sort_by_key(|input| (input.wire != subject.name_field(), input.wire != "description"));
    drop_idle_choices(subject, &mut inputs);
    inputs
}

/// Takes out of each enum the values that are of no use without a field which the spec lacks.
fn drop_idle_choices(subject: &Subject<'_>, inputs: &mut [Input]) {
    let wires = Vec::from_iter(inputs.iter().map(|input| input.wire.clone()));
    for input in inputs {
        if let (Shape::Enum(choice), Some(needs)) =
            (&mut input.shape, &subject.field(&input.wire).enum_needs)
        {
            choice
                .variants
                .retain(|(value, _)| needs.get(value).is_none_or(|it| wires.contains(it)));
        }
    }
}

/// The fields of requests that the spec does not have.
pub fn withheld(subject: &Subject<'_>, names: &mut Names) -> Vec<Input> {
    let mut builder = Builder { subject, bindings: &Bindings::default(), names };
    let mut inputs = builder.fields(&subject.withheld, &Place::default()).unwrap_or_default();
    let resource = &subject.resource;
    for input in &mut inputs {
        input.shape = fit::unnamed(&input.shape);
        if !resource.create.fields.contains_key(&input.wire) {
            input.create = Send::Never;
        }
        if resource.update.as_ref().is_some_and(|update| update.fields.contains_key(&input.wire)) {
            let route = Route::Body(input.wire.clone());
            input.update = Some(Update { route, on_remove: OnRemove::Keep, exact: false });
        }
    }
    inputs
}

struct Builder<'a> {
    subject: &'a Subject<'a>,
    bindings: &'a Bindings,
    names: &'a mut Names,
}

/// The object that holds some fields: its wire path and its CRD path, each with a last dot.
#[derive(Default)]
struct Place {
    wire: String,
    crd: String,
}

impl Builder<'_> {
    /// `None` if the object cannot do without an ID that no dependency gives.
    fn fields(&mut self, fields: &Fields, place: &Place) -> Option<Vec<Input>> {
        let mut rust_names = Scope::default();
        let mut inputs = Vec::new();
        for (wire, schema) in fields {
            let path = format!("{}{wire}", place.wire);
            if self.subject.is_dropped(&path) || schema.read_only {
                continue;
            }
            if let Some(slot) = self.bindings.slot(&path).filter(|slot| !slot.required)
                && self.subject.edition().is_first()
                && !self.bindings.resource.contains_key(&path)
            {
                if schema.required && slot.nested {
                    return None;
                }
                continue;
            }
            let wire_rust = rust_names.claim(naming::rust_field(wire));
            inputs.extend(self.field(wire, wire_rust, schema, place).map(fit::input));
        }
        Some(inputs)
    }

    fn field(
        &mut self,
        wire: &str,
        wire_rust: String,
        schema: &Schema,
        place: &Place,
    ) -> Option<Input> {
        let path = format!("{}{wire}", place.wire);
        let settings = self.subject.field(&path);
        let binding = self.bindings.resource.get(&path);
        let secret = binding.is_none() && self.subject.is_secret(&path, schema);
        let many = matches!(schema.ty, Type::List(_));
        let name = match (&settings.rename, binding) {
            (Some(name), _) => Name::parse(name),
            (None, Some(binding)) => names::of_reference(self.subject, wire, &binding.target, many),
            (None, None) if secret => names::in_spec(&format!("{wire}_ref"), Holds::Value),
            (None, None) => names::in_spec(wire, Holds::Value),
        };
        let crd_path = format!("{}{name}", place.crd);
        let (source, shape) = if let Some(binding) = binding {
            let reference = Reference {
                constant: self.names.constant(&crd_path),
                kind: binding.target.kind.clone(),
                wanted: binding.wanted,
                by: settings.refers_by.clone(),
                owns: settings.owns.clone(),
                test_object: settings.test_object.clone(),
                test_needs: settings.test_needs.clone().unwrap_or_default(),
            };
            let shape = if many { references(schema) } else { types::object_name() };
            (Source::Reference(reference), shape)
        } else if secret {
            let key = settings.secret_key.clone().unwrap_or_else(|| wire.to_owned());
            (Source::Secret { constant: self.names.constant(&crd_path), key }, types::object_name())
        } else {
            let inside = Place { wire: format!("{path}."), crd: format!("{crd_path}.") };
            let shape = self.shape(schema, &inside, false)?;
            let is_name = path == self.subject.name_field()
                && matches!(shape, Shape::String(_))
                && settings.required != Some(true);
            (if is_name { Source::Name } else { Source::Literal }, shape)
        };
        let mut bound = self.bindings.resource.iter();
        let needed =
            bound.any(|(at, binding)| binding.required && FieldPath::new(at).is_within(&path));
        let is_number = binding.is_some() && *schema.leaf() == Type::Integer;
        let test_values = test_values::decide(self.subject, &path, schema, (&source, &shape));
        // An ID that is made up would be no resource's.
        let is_raw_id = source == Source::Literal
            && match self.subject.settings.custom {
                true => slots::stem(wire).1,
                false => self.is_plain_id(&path, schema),
            };
        Some(Input {
            wire: wire.to_owned(),
            wire_rust,
            doc: docs::input(self.subject, &path, schema, &source),
            name,
            shape,
            form: settings.form.or(is_number.then_some(Form::IdNumbers)),
            flatten: settings.flatten == Some(true),
            ignores_changes: false,
            required: source != Source::Name
                && settings.default.is_none()
                && (schema.required || needed),
            default: settings.default.clone(),
            source,
            create: Send::IfSet,
            update: None,
            echo: None,
            normalize: settings.normalize,
            // Generated tests expect an object to wait for what it names before it has a resource.
            test_values: test_values
                .or((is_raw_id || settings.mutual == Some(true)).then(Vec::new)),
            test_admin: settings.test_admin == Some(true),
        })
    }

    /// Whether it is an optional ID that no dependency gives.
    fn is_plain_id(&self, path: &str, schema: &Schema) -> bool {
        !self.subject.edition().is_first() && !schema.required && self.bindings.slot(path).is_some()
    }

    fn shape(&mut self, schema: &Schema, inside: &Place, is_item: bool) -> Option<Shape<Input>> {
        Some(match &schema.ty {
            Type::List(item) if !is_item => Shape::List(Box::new(List {
                item: self.shape(item, inside, true)?,
                min_items: schema.limits.min_items.filter(|count| *count > 0),
                max_items: schema.limits.max_items,
                set: inside.wire.strip_suffix('.') == Some(TAGS) && item.ty == Type::String,
            })),
            Type::Object(fields) if !fields.is_empty() => {
                let Some(fields) = self.fields(fields, inside).filter(|it| !it.is_empty()) else {
                    // A create cannot do without it, even if it has nothing left to hold.
                    let is_needed = schema.required && !self.subject.edition().is_first();
                    return is_needed.then(|| types::plain(schema));
                };
                let type_name = self.names.ty(&inside.crd, is_item, "");
                let wire_type_name = self.names.ty(&inside.crd, is_item, "Request");
                Shape::Object(Object { type_name, wire_type_name, fields })
            }
            _ => types::written(schema, || self.names.ty(&inside.crd, is_item, "")),
        })
    }
}

fn references(schema: &Schema) -> Shape<Input> {
    let max_items = schema.limits.max_items.or(Some(MAX_REFERENCES));
    Shape::List(Box::new(List {
        item: types::object_name(),
        min_items: None,
        max_items,
        set: true,
    }))
}
