//! Works out a plain collection's ID, and which field is a resource's name.

use super::fields::is_id_type;
use super::ids::{is_called_id, is_id_word};
use super::places::{spelling, wraps_a_request};
use super::{Draft, Topic};
use crate::stages::api::{Schema, Type, Verb};
use crate::stages::config::Role;

/// What a resource's name may be called, in any spelling.
const NAMES: &[&str] = &["name", "username"];

/// Names that say no more than "ID".
const IDS: &[&str] = &["id", "uuid", "uid"];

impl Draft<'_> {
    pub(super) fn plain_id(&mut self) {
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
    }

    pub(super) fn name(&mut self) {
        let fields = &self.resource.create.fields;
        let is_text = |name: &&String| {
            fields.get(*name).is_some_and(|field| field.ty == Type::String && !field.read_only)
        };
        let chosen = self.resource.id_field.as_ref().filter(is_text);
        let spelt =
            || NAMES.iter().find_map(|name| Some(spelling(fields, name)?.0)).filter(is_text);
        let name = match self.edition.is_first() {
            true => chosen,
            // The ID in the path of a link is another resource's.
            false => chosen
                .filter(|id| !(is_id_word(id) || self.is_made_in_place() && is_called_id(id)))
                .or_else(spelt),
        };
        let name = name.filter(|_| !fields.contains_key("name")).cloned();
        // No document says whether a name may repeat, and most servers refuse that.
        let called = self.user.name_field.as_ref().or(name.as_ref()).map_or("name", String::as_str);
        let called = fields.get_key_value(called).map(|(name, _)| name);
        let called = called.filter(|it| !self.edition.is_first() && Some(*it) != chosen);
        let unique = Vec::from_iter(chosen.into_iter().chain(called).cloned());
        self.settings.test.unique = Some(unique).filter(|it| !it.is_empty());
        let holds_it =
            |(_, it): &(&String, &Schema)| it.object().is_some_and(|it| it.contains_key("name"));
        let holder = fields.iter().filter(|(key, _)| wraps_a_request(key)).find(holds_it);
        if let Some((key, _)) = holder.filter(|_| called.is_none() && chosen.is_none()) {
            let text = format!(
                "its name is inside `{key}`, so neither an import nor the search after a lost reply goes by it"
            );
            self.assume(Topic::Setting("api.lift".to_owned()), text);
        } else if let Some(name) = name {
            let text = format!("`{name}` is taken to be its name, which defaults to the object's");
            self.assume(Topic::NameField, text);
            self.settings.name_field = Some(name);
        }
    }

    /// Whether a create is written to the item's own path.
    fn is_made_in_place(&self) -> bool {
        let stated = self.settings.operations.path(Role::Create);
        self.resource.create.verb == Verb::Put || stated.is_some_and(|path| path.contains("{id}"))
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
