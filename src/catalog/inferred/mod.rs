//! Makes a catalog of a user's document.
//!
//! The built-in catalog has corrections that people wrote. Here the same settings are worked out
//! from conventions, and whatever is less than certain is recorded as an [`Assumption`].

mod fields;
mod kinds;
mod kubernetes;
mod paging;

use std::sync::OnceLock;

use super::{Catalog, Entry, Plain, Provider, Service};
use crate::api::{Api, Resource, Verb};
use crate::config::{KindSettings, OpenApi};
use crate::naming;
use crate::problem::Problem;

const MAX_NAME: usize = 32;

/// Something that a document does not say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assumption {
    /// What it is about.
    pub topic: Topic,
    /// What was taken for granted, or what is missing.
    pub text: String,
    /// Whether nothing could be taken for granted, so that the user must say.
    pub is_open: bool,
}

/// The setting that settles an [`Assumption`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Topic {
    IdField,
    NameField,
    Paging,
    ListQuery,
    States,
    Echo(String),
}

/// One resource, while its settings are worked out.
struct Draft<'a> {
    resource: &'a mut Resource,
    settings: KindSettings,
    assumptions: Vec<Assumption>,
}

impl Catalog {
    /// The kinds that `api` describes.
    ///
    /// # Errors
    ///
    /// `settings` gives the API a name that cannot be used.
    pub fn inferred(mut api: Api, settings: &OpenApi) -> Result<Self, Problem> {
        let provider = provider(&api, settings)?;
        api.resources.retain(|resource| {
            [&resource.path, &resource.item_path].into_iter().all(|path| naming::is_path(path))
        });
        let names = kinds::names(&api.resources);
        let entries = api.resources.iter_mut().zip(names).map(|(resource, (kind, alias))| {
            let path = resource.path.clone();
            let Draft { settings, assumptions, .. } = Draft::infer(resource);
            Entry {
                kind,
                alias,
                client: provider.slug.clone(),
                resource: path,
                orc: false,
                settings,
                in_presets: Default::default(),
                assumptions: Some(assumptions),
            }
        });
        let service = Service {
            name: provider.slug.clone(),
            project: provider.name.clone(),
            aliases: Vec::new(),
            types: Vec::new(),
            version: String::new(),
            defaults: KindSettings::default(),
            entries: entries.collect(),
            facts: OnceLock::from(api),
        };
        Ok(Self { provider, defaults: KindSettings::default(), services: vec![service] })
    }
}

/// The name goes into comments, manifests and shell commands, so it is kept to plain words.
fn provider(api: &Api, settings: &OpenApi) -> Result<Provider, Problem> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " .-".contains(c);
    let is_name = |name: &str| {
        name.len() <= MAX_NAME
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(is_plain)
    };
    let name = match &settings.name {
        Some(name) if is_name(name) => name.trim().to_owned(),
        Some(name) => {
            let help = format!(
                "use up to {MAX_NAME} letters, digits, spaces, dots and dashes, starting with a letter"
            );
            return Err(Problem::new(format!("`{}` cannot name the API", name.escape_debug()))
                .help(help)
                .at(["openapi", "name"]));
        }
        None => {
            let words = api.title.split_whitespace().filter(|word| !["API", "REST"].contains(word));
            let beginnings =
                words.take_while(|word| is_name(word)).scan(String::new(), |name, word| {
                    *name = format!("{name} {word}").trim_start().to_owned();
                    Some(name.clone())
                });
            beginnings
                .take_while(|name| is_name(name))
                .last()
                .unwrap_or_else(|| "Remote".to_owned())
        }
    };
    let base_path = settings.base_path.clone().unwrap_or_else(|| api.base_path.clone());
    if !(base_path.is_empty() || base_path.starts_with('/'))
        || base_path.contains('{')
        || !naming::is_path(&base_path)
    {
        let help = "set `base-path` in [openapi] to what all paths start with, like `/api/v1`, or to nothing";
        return Err(Problem::new(format!("`{}` is no base path", base_path.escape_debug()))
            .help(help)
            .at(["openapi", "base-path"]));
    }
    let key_header = settings.key_header.clone().or_else(|| api.key_header.clone());
    let slug = name
        .to_lowercase()
        .split([' ', '.', '-'])
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    Ok(Provider {
        secret: format!("{slug}-credentials"),
        name,
        slug,
        plain: Some(Plain { base_path, key_header }),
    })
}

impl<'a> Draft<'a> {
    fn infer(resource: &'a mut Resource) -> Self {
        let settings =
            KindSettings { doc: resource.clues.description.clone(), ..KindSettings::default() };
        let mut draft = Self { resource, settings, assumptions: Vec::new() };
        draft.bodies();
        draft.kubernetes();
        draft.identity();
        draft.echoes();
        draft.conventions();
        draft.states();
        draft.repeats();
        draft.paging();
        draft
    }

    fn assume(&mut self, topic: Topic, text: String) {
        self.assumptions.push(Assumption { topic, text, is_open: false });
    }

    fn ask(&mut self, topic: Topic, text: String) {
        self.assumptions.push(Assumption { topic, text, is_open: true });
    }

    fn bodies(&mut self) {
        let (resource, api) = (&mut *self.resource, &mut self.settings.api);
        // These two are OpenStack's conventions.
        (resource.tags_endpoint, resource.microversion) = (false, None);
        let clues = &mut resource.clues;
        api.read_after_create = Some(clues.summary_reply);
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
    }

    /// A `PUT` replaces the whole resource, and any update has to hold what is required.
    fn repeats(&mut self) {
        let Some(update) = &self.resource.update else { return };
        let repeated = update.fields.iter().filter(|(name, field)| {
            let is_shown = self
                .resource
                .response
                .get(*name)
                .is_some_and(|shown| !shown.write_only && fields::is_alike(field, shown));
            let is_id = self.resource.id_field.as_ref() == Some(name);
            is_shown && !field.read_only && (field.required || (update.verb == Verb::Put && !is_id))
        });
        self.settings.api.update_repeats = Some(repeated.map(|(name, _)| name.clone()).collect());
    }
}

impl Assumption {
    /// The dotted key of the setting that settles it, below the kind's table.
    pub fn setting(&self) -> String {
        match &self.topic {
            Topic::IdField => "api.id-field".to_owned(),
            Topic::NameField => "name-field".to_owned(),
            Topic::Paging => "api.paging".to_owned(),
            Topic::ListQuery => "api.list-query".to_owned(),
            Topic::States => "states".to_owned(),
            Topic::Echo(field) => format!("fields.{field}.echo"),
        }
    }

    /// It, with the way to say otherwise.
    pub fn describe(&self) -> String {
        format!("{}; the setting `{}` changes that", self.text, self.setting())
    }

    /// Whether the user's `settings` make it needless.
    pub fn is_settled_by(&self, settings: &KindSettings) -> bool {
        match &self.topic {
            Topic::IdField => settings.api.id_field.is_some(),
            Topic::NameField => settings.name_field.is_some(),
            Topic::Paging => settings.api.paging.is_some(),
            Topic::ListQuery => settings.api.list_query.is_some(),
            Topic::States => settings.states != Default::default(),
            Topic::Echo(field) => settings
                .fields
                .get(field)
                .is_some_and(|it| it.echo.is_some() || it.drop == Some(true)),
        }
    }
}
