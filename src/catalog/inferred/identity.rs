//! Works out which field is a resource's ID, and which its name.

use super::fields::is_id_type;
use super::{Draft, Topic};
use crate::stages::api::{Type, Verb};

/// Names that say no more than "ID".
const IDS: &[&str] = &["id", "uuid", "uid"];

impl Draft<'_> {
    pub(super) fn identity(&mut self) {
        if self.resource.id_field.is_none()
            && let Some(field) = self.likely_id()
        {
            self.assume(
                Topic::IdField,
                format!(
                    "`{{{}}}` in its path is taken to be its `{field}`",
                    self.resource.clues.id_parameter
                ),
            );
            self.resource.id_field = Some(field);
        }
        let Some(id) = self.resource.id_field.clone() else { return };
        let is_the_servers = ["id", "uuid", "uid"].contains(&id.as_str());
        let create = &mut self.resource.create;
        if create.verb == Verb::Put {
            let field = create.fields.entry(id.clone()).or_insert_with(|| Type::String.into());
            (field.required, field.read_only) = (true, false);
        } else if is_the_servers && create.fields.get(&id).is_some_and(|field| !field.required) {
            // One schema often serves both ways.
            create.fields.shift_remove(&id);
        }
        let is_chosen = create
            .fields
            .get(&id)
            .is_some_and(|field| field.ty == Type::String && !field.read_only);
        if is_chosen && !create.fields.contains_key("name") {
            self.assume(
                Topic::NameField,
                format!("`{id}` is taken to be its name, which defaults to the object's"),
            );
            self.settings.name_field = Some(id.clone());
        }
        if is_chosen {
            self.settings.test.unique = Some(vec![id]);
        }
    }

    /// A parameter that is called an ID takes the one field that is, too. Any other takes the one
    /// text that a create requires, unless there is such a field that it could take as well.
    fn likely_id(&self) -> Option<String> {
        let resource = &self.resource;
        let type_of = |name: &str| resource.response.get(name).map(|field| &field.ty);
        let called_so = IDS.iter().copied().filter(|name| type_of(name).is_some_and(is_id_type));
        let is_text = |name: &&str| type_of(name) == Some(&Type::String);
        let candidates: Vec<_> = if crate::naming::snake(&resource.clues.id_parameter)
            .ends_with("id")
        {
            let (same, others) = called_so
                .partition::<Vec<_>, _>(|name| type_of(name) == Some(&resource.clues.id_type));
            if same.is_empty() { others } else { same }
        } else if resource.clues.id_type == Type::String && called_so.filter(is_text).count() == 0 {
            let required = resource.create.fields.iter().filter(|(_, field)| field.required);
            required.map(|(name, _)| name.as_str()).filter(is_text).collect()
        } else {
            Vec::new()
        };
        <[_; 1]>::try_from(candidates).ok().map(|[only]| only.to_owned())
    }
}
