//! Works out what each call of a plain collection sends and gets back, and finds calls that cannot be made as described.

use super::ids::is_id_word;
use super::replies::WRAPPERS;
use super::{Draft, Topic};
use crate::secret_names::names_a_secret;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::{Role, Stated};

/// Headers that the runtime sends by itself.
const SENT: &[&str] = &["accept", "authorization", "content-length", "content-type", "user-agent"];

impl Draft<'_> {
    pub(super) fn bodies(&mut self) {
        self.find_list();
        self.find_envelope();
        let (resource, api) = (&mut *self.resource, &mut self.settings.api);
        // These two are OpenStack's conventions.
        (resource.tags_endpoint, resource.microversion) = (false, None);
        let clues = &mut resource.clues;
        api.merge_patch = Some(clues.merge_patch);
        if !clues.bare_create.is_empty() {
            api.bare_requests = Some(true);
            resource.create.fields = std::mem::take(&mut clues.bare_create);
        }
        if let Some(update) = resource.update.as_mut().filter(|update| update.fields.is_empty()) {
            // A patch's schema may name no fields, and then any that a create takes is a candidate.
            let is_open =
                clues.bare_update.is_empty() && (clues.merge_patch || update.json_patch.is_some());
            update.fields = if is_open {
                resource.create.fields.clone()
            } else {
                std::mem::take(&mut clues.bare_update)
            };
            update.fields.values_mut().for_each(|field| field.required &= !is_open);
        }
        if clues.opaque_create {
            self.ask(Topic::CreateFields, "a create is described as taking something other than a JSON object, which is all that can be sent".to_owned());
        }
    }

    /// The items may be a level further down than the reader looks.
    fn find_list(&mut self) {
        let clues = &mut self.resource.clues;
        if clues.listed.is_some() {
            return;
        }
        let inner =
            clues.list_extras.iter().filter_map(|(outer, holder)| Some((outer, holder.fields()?)));
        let mut lists = inner.flat_map(|(outer, fields)| {
            fields
                .iter()
                .filter(|(_, it)| matches!(it.ty, Type::List(_)))
                .filter_map(move |(key, it)| Some((format!("{outer}.{key}"), it.fields()?.clone())))
        });
        match lists.next().filter(|_| lists.next().is_none()) {
            Some((key, item)) => (self.resource.list_key, clues.listed) = (Some(key), Some(item)),
            None if clues.list_extras.is_empty() => {
                self.assume(Topic::ListKey, "a listing is taken to be a bare array".to_owned())
            }
            None => self.ask(
                Topic::ListKey,
                "the document does not show where a listing has its items".to_owned(),
            ),
        }
    }

    /// A reply may have more beside the key that wraps the item.
    fn find_envelope(&mut self) {
        let resource = &mut *self.resource;
        let listed = resource.clues.listed.clone().unwrap_or_default();
        let shared =
            |fields: &Fields| listed.keys().filter(|name| fields.contains_key(*name)).count();
        let wraps = |(key, field): &(&String, &Schema)| match &field.ty {
            Type::Object(_) if listed.is_empty() => WRAPPERS.contains(&key.as_str()),
            Type::Object(inner) => shared(inner) > shared(&resource.response),
            _ => false,
        };
        let is_bare = resource.envelope.is_none() && resource.id_field.is_none();
        let Some(key) =
            resource.response.iter().find(wraps).filter(|_| is_bare).map(|(key, _)| key.clone())
        else {
            return;
        };
        let unwrap = |body: &mut Fields| {
            body.get(&key).and_then(Schema::fields).cloned().map(|inner| *body = inner).is_some()
        };
        unwrap(&mut resource.response);
        unwrap(&mut resource.clues.created);
        resource.update.iter_mut().for_each(|update| _ = unwrap(&mut update.fields));
        self.settings.api.bare_requests = Some(!unwrap(&mut resource.create.fields));
        resource.id_field = resource.clues.id_field(&resource.response);
        resource.envelope = Some(key);
    }

    /// The reply to a create may have less than a read's.
    pub(super) fn plain_outcome(&mut self) {
        let resource = &*self.resource;
        let Some(id) = resource.id_field.clone().filter(|_| resource.clues.object_type.is_none())
        else {
            return;
        };
        let (created, read) = (&resource.clues.created, &resource.response);
        self.settings.api.read_after_create =
            Some(!created.is_empty() && read.keys().any(|name| !created.contains_key(name)));
        let is_chosen = resource.create.fields.get(&id).is_some_and(|field| !field.read_only);
        let has_id =
            created.get(&id).zip(read.get(&id)).is_some_and(|(made, read)| made.ty == read.ty);
        if created.is_empty() && !is_chosen {
            self.assume(Topic::CreateReply, "the reply to a create is taken to have the resource, or a `Location` that leads to it".to_owned());
        } else if !created.is_empty() && !has_id {
            self.ask(Topic::CreateReply, format!("the reply to a create is described without the resource's `{id}`, and a job cannot be followed"));
        }
    }

    /// A listing may have less of each item than a read.
    pub(super) fn summaries(&mut self) {
        let resource = &*self.resource;
        let has_read = self.settings.operations.get(Role::Read) != Some(&Stated::Absent);
        if resource.id_field.is_none() || resource.clues.object_type.is_some() || !has_read {
            return;
        }
        let searched = resource.create.fields.iter().filter(|(name, field)| {
            (field.required || *name == "name") && resource.response.contains_key(*name)
        });
        let listed = resource.clues.listed.as_ref();
        let lacking = searched
            .map(|(name, _)| name.clone())
            .find(|name| listed.is_some_and(|it| !it.contains_key(name)));
        if let Some(name) = lacking {
            self.settings.api.read_listed = Some(true);
            self.assume(
                Topic::ReadListed,
                format!("a listing lacks `{name}`, so a search reads each item"),
            );
        }
    }

    pub(super) fn required_parameters(&mut self) {
        let (clues, endpoint, key_header) = (&self.resource.clues, self.endpoint, self.key_header);
        let is_sent = |name: &String| {
            let given = endpoint.headers.iter().map(|(name, _)| name).chain(key_header);
            given
                .map(String::as_str)
                .chain(SENT.iter().copied())
                .any(|sent| sent.eq_ignore_ascii_case(name))
        };
        let is_open = |name: &&String| endpoint.query.iter().all(|(given, _)| given != *name);
        let for_list = clues
            .list_parameters
            .iter()
            .filter(|(name, it)| it.required && !clues.required_query.contains(name));
        let headers = clues
            .required_headers
            .iter()
            .filter(|name| !is_sent(name))
            .map(|name| (Topic::Header(name.clone()), name));
        let query = clues
            .required_query
            .iter()
            .filter(is_open)
            .map(|name| (Topic::Query(name.clone()), name));
        let listing = for_list
            .map(|(name, _)| name)
            .filter(is_open)
            .map(|name| (Topic::ListQuery(name.clone()), name));
        let open: Vec<_> = headers
            .chain(query)
            .chain(listing)
            .map(|(topic, name)| self.question(topic, name))
            .collect();
        open.into_iter().for_each(|(topic, text)| self.ask(topic, text));
    }

    /// What to ask about the parameter `name`. A constant would be wrong for a secret or an ID.
    fn question(&self, topic: Topic, name: &str) -> (Topic, String) {
        let place = if matches!(topic, Topic::Header(_)) { "header" } else { "query" };
        if !self.edition.is_first() && names_a_secret(name) {
            let text = format!(
                "a call needs `{name}`, which seems a secret, and the only one that a {place} can have is the login's"
            );
            (Topic::Key(place), text)
        } else if !self.edition.is_first() && matches!(topic, Topic::Query(_)) && is_id_word(name) {
            let text = format!(
                "calls pick one by `{name}` in their query, so each needs `query.{name} = \"{{id}}\"`, and the kind `api.id-field`"
            );
            (Self::about(Role::Read, &format!("query.{name}")), text)
        } else {
            (topic, format!("a call needs a value for `{name}`"))
        }
    }
}
