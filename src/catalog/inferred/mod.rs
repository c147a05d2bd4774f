//! Makes a catalog of a user's document.
//!
//! The built-in catalog has corrections that people wrote. Here the same settings are worked out
//! from conventions, and whatever is less than certain is recorded as an [`Assumption`].

mod assumption;
mod calls;
mod candidates;
mod children;
mod fields;
mod forms;
mod identity;
mod ids;
mod kinds;
mod kubernetes;
mod links;
mod names;
mod outcome;
mod paging;
mod parameters;
mod places;
mod repeats;
mod replies;
mod requests;
mod secret_signs;
mod secrets;
mod shape;
mod states;
mod surveyed;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::assumption::Assumption;
use self::assumption::Topic;
pub use self::surveyed::Surveyed;
use super::provider::logins;
use super::{Catalog, Conventions, Endpoint, Entry, Facts, Login, Provider, Service};
use crate::naming;
use crate::problem::Problem;
use crate::stages::api::openapi::{PlainName, Survey};
use crate::stages::api::{Api, Fields, Resource, Verb};
use crate::stages::config::{Edition, KindSettings, OpenApi, ServiceSettings};

/// One resource, while its settings are worked out.
struct Draft<'a> {
    resource: &'a mut Resource,
    endpoint: &'a Endpoint,
    /// The header that takes an API key.
    key_header: Option<&'a String>,
    /// With the first, no field that release 0.1 gave the kind may change.
    edition: Edition,
    /// The user's settings, from which further ones may follow.
    user: &'a KindSettings,
    /// What the reply to a create has beside the resource.
    beside_created: Fields,
    settings: KindSettings,
    assumptions: Vec<Assumption>,
}

impl Catalog {
    /// The kinds of a document.
    ///
    /// # Errors
    ///
    /// `settings` gives the API a name that cannot be used.
    pub fn surveyed(survey: Survey, settings: &OpenApi) -> Result<Self, Problem> {
        Self::of_document(&survey.api.clone(), settings, |service, endpoint, key_header| {
            service.with_survey(Surveyed::new(survey, endpoint, key_header, None))
        })
    }

    /// The plain collections of `api`, as the first edition has them.
    ///
    /// # Errors
    ///
    /// `settings` gives the API a name that cannot be used.
    pub fn inferred(mut api: Api, settings: &OpenApi) -> Result<Self, Problem> {
        let resources = std::mem::take(&mut api.resources);
        Self::of_document(&api, settings, |service, endpoint, key_header| {
            service.with_resources(resources, &endpoint, key_header.as_ref())
        })
    }

    fn of_document(
        api: &Api,
        settings: &OpenApi,
        fill: impl FnOnce(Service, Endpoint, Option<String>) -> Service,
    ) -> Result<Self, Problem> {
        let endpoint = endpoint(api, settings)?;
        let key_header = logins::key_header(api, settings);
        let (login, endpoint) = logins::login(api, settings, endpoint)?;
        let provider = provider(api, settings, login)?;
        let service = Service {
            project: provider.name.clone(),
            types: Vec::new(),
            ..Service::empty(&provider.slug)
        };
        let service = fill(service, endpoint, key_header);
        Ok(Self { provider, defaults: KindSettings::default(), services: [service].into() })
    }
}

impl Service {
    /// This service of Keystone's catalog, with the kinds of a document.
    ///
    /// Unless `settings` give a version, it is the one that the document's paths have.
    pub fn described(mut self, survey: Survey, settings: &ServiceSettings) -> Self {
        let base = survey.api.base_path.trim_end_matches('/').to_owned();
        // The login sends these.
        let headers =
            ["X-Auth-Token", "OpenStack-API-Version"].map(|it| (it.to_owned(), String::new()));
        let endpoint =
            Endpoint { base_path: String::new(), headers: headers.into(), query: Vec::new() };
        let surveyed = Surveyed::new(survey, endpoint, None, Some(base));
        let first = |path: &String| path.split('/').nth(1).map(str::to_owned);
        let versions = surveyed.paths().iter().filter_map(first);
        let latest = versions.filter(|it| naming::is_version(it)).max();
        if let Some(latest) = latest.filter(|_| settings.version.is_none()) {
            self.version = latest;
        }
        let version = self.version.clone();
        let is_ours = |it: String| !naming::is_version(&it) || it == version || version.is_empty();
        self.with_survey(surveyed.only(|path| first(path).is_some_and(is_ours)))
    }

    fn with_survey(self, surveyed: Surveyed) -> Self {
        Self {
            conventions: Conventions::Inferred,
            entries: surveyed.entries(&self.name),
            facts: Facts::Surveyed(Arc::new(surveyed)),
            ..self
        }
    }

    fn with_resources(
        self,
        mut resources: Vec<Resource>,
        endpoint: &Endpoint,
        key_header: Option<&String>,
    ) -> Self {
        resources.retain(|resource| {
            [&resource.path, &resource.item_path].into_iter().all(|path| naming::is_path(path))
        });
        let name = |resource: &Resource| PlainName {
            path: resource.path.clone(),
            schema: (resource.clues.object_type.as_ref().map(|it| it.kind.clone()))
                .or_else(|| resource.clues.schema_name.clone()),
            is_made_by_post: resource.create.verb == Verb::Post,
        };
        let names = kinds::names(&Vec::from_iter(resources.iter().map(name)));
        let paths: Vec<_> = resources.iter().map(|resource| resource.path.clone()).collect();
        let user = KindSettings::default();
        let entries = resources.iter_mut().zip(names).map(|(resource, (kind, alias))| {
            let entry = Entry::inferred(kind, &self.name, &resource.path);
            let mut draft = Draft::new(resource, endpoint, key_header, Edition::First, &user);
            draft.plain();
            let (settings, assumptions) = draft.finish(&paths);
            Entry { alias, settings, assumptions: Some(assumptions), ..entry }
        });
        Self {
            conventions: Conventions::Inferred,
            entries: entries.collect(),
            facts: Facts::Read(resources),
            ..self
        }
    }
}

impl Entry {
    /// The kind of a document's resource, before anything is inferred for it.
    pub(super) fn inferred(kind: String, client: &str, resource: &str) -> Self {
        Self {
            kind,
            alias: None,
            former: None,
            client: client.to_owned(),
            resource: resource.to_owned(),
            orc: false,
            settings: KindSettings::default(),
            in_presets: Default::default(),
            assumptions: Some(Vec::new()),
            edition: Edition::First,
        }
    }
}

/// `path` from its version on. What comes before that is the endpoint's, which Keystone knows.
fn from_the_version(path: &str) -> Option<String> {
    let rest: Vec<_> = path.split('/').skip_while(|segment| !naming::is_version(segment)).collect();
    (!rest.is_empty()).then(|| format!("/{}", rest.join("/")))
}

fn provider(api: &Api, settings: &OpenApi, login: Login) -> Result<Provider, Problem> {
    if let Some(name) = &settings.name {
        return Provider::named(name, login).map_err(|problem| problem.at(["openapi", "name"]));
    }
    let words = api.title.split_whitespace().filter(|word| !["API", "REST"].contains(word));
    let beginnings =
        words.take_while(|word| Provider::is_name(word)).scan(String::new(), |name, word| {
            *name = format!("{name} {word}").trim_start().to_owned();
            Some(name.clone())
        });
    let name = beginnings.take_while(|name| Provider::is_name(name)).last();
    Ok(Provider::called(name.as_deref().unwrap_or("Remote"), login))
}

fn endpoint(api: &Api, settings: &OpenApi) -> Result<Endpoint, Problem> {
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
    let is_token = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let is_unfit =
        |(name, value): &(&String, &String)| !is_token(name) || value.contains(char::is_control);
    if let Some((name, _)) = settings.headers.iter().find(is_unfit) {
        return Err(
            Problem::new("this cannot be sent as a header").at(["openapi", "headers", name])
        );
    }
    Ok(Endpoint {
        base_path,
        headers: settings.headers.clone().into_iter().collect(),
        query: settings.query.clone().into_iter().collect(),
    })
}

impl<'a> Draft<'a> {
    fn new(
        resource: &'a mut Resource,
        endpoint: &'a Endpoint,
        key_header: Option<&'a String>,
        edition: Edition,
        user: &'a KindSettings,
    ) -> Self {
        let (beside_created, settings, assumptions) = Default::default();
        Self {
            resource,
            endpoint,
            key_header,
            edition,
            user,
            beside_created,
            settings,
            assumptions,
        }
    }

    /// Works out the calls of a plain collection. For any other resource, `shape` does.
    fn plain(&mut self) {
        self.bodies();
        self.kubernetes();
        self.plain_id();
        self.plain_outcome();
    }

    /// Works out the rest, once the calls are known. `collections` has the path of every resource.
    fn finish(mut self, collections: &[String]) -> (KindSettings, Vec<Assumption>) {
        self.settings.doc = self.resource.clues.description.clone();
        self.name();
        self.summaries();
        self.forms();
        self.links();
        self.secrets();
        self.echoes();
        self.conventions();
        self.states();
        self.repeats();
        self.paging();
        self.required_parameters();
        self.children(collections);
        (self.settings, self.assumptions)
    }

    fn assume(&mut self, topic: Topic, text: String) {
        self.assumptions.push(Assumption { topic, text, is_open: false });
    }

    fn ask(&mut self, topic: Topic, text: String) {
        self.assumptions.push(Assumption { topic, text, is_open: true });
    }
}
