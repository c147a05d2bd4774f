//! Describes a Kubernetes-style object as the flat resource that the runtime makes of it.

use super::{Draft, Topic};
use crate::stages::api::{Fields, Operation, Schema, Type, Verb};
use crate::stages::config::States;

/// The names that the runtime keeps for itself.
const RESERVED: [&str; 5] = ["name", "uid", "labels", "readiness", "status"];

impl Draft<'_> {
    pub(super) fn kubernetes(&mut self) {
        let resource = &mut *self.resource;
        let part = |name| resource.response.get(name).and_then(Schema::fields).cloned();
        let (Some(_), Some(spec)) = (&resource.clues.object_type, part("spec")) else {
            resource.clues.object_type = None;
            return;
        };
        let status = part("status").unwrap_or_default();
        let own = |name: &str, ty: Type, doc: &str| {
            (name.to_owned(), Schema { description: Some(doc.to_owned()), ..ty.into() })
        };
        let mut input = Fields::from([
            own("name", Type::String, "The name of the remote object."),
            own("labels", Type::Map(Box::new(Type::String.into())), "Its labels."),
        ]);
        input.extend(spec.into_iter().map(|(name, field)| {
            (if RESERVED.contains(&name.as_str()) { format!("spec:{name}") } else { name }, field)
        }));

        let has_conditions = status.contains_key("conditions");
        let mut response = input.clone();
        response.extend([
            own("uid", Type::String, "What tells it from earlier objects of its name."),
            own(
                "readiness",
                Type::String,
                "`Ready` or `NotReady`, by its `Ready` condition, or else `Deleting`.",
            ),
        ]);
        if status.keys().any(|name| response.contains_key(name) || name == "status") {
            response.extend([own("status", Type::Object(status), "Its status.")]);
        } else {
            response.extend(status);
        }

        let changed = input
            .iter()
            .skip(1)
            .map(|(name, field)| (name.clone(), Schema { required: false, ..field.clone() }));
        resource.update =
            Some(Operation { verb: Verb::Patch, json_patch: None, fields: changed.collect() });
        resource.create.fields = input;
        resource.response = response;
        resource.id_field = Some("name".to_owned());
        resource.filters.clear();
        self.settings.api.merge_patch = Some(true);

        let states = |names: &[&str]| Some(names.iter().map(|name| (*name).to_owned()).collect());
        self.settings.states = States {
            field: Some("readiness".to_owned()),
            ready: states(if has_conditions { &["Ready"] } else { &["Ready", "NotReady"] }),
            deleting: states(&["Deleting"]),
            ..States::default()
        };
        if has_conditions {
            self.assume(
                Topic::States,
                "it counts as available once it has a true `Ready` condition".to_owned(),
            );
        }
    }
}
