//! Makes a catalog of a user's document.
//!
//! The built-in catalog has corrections that people wrote. Here the same settings are worked out
//! from conventions, and whatever is less than certain is recorded as an [`Assumption`].

mod assumption;
mod calls;
mod children;
mod fields;
mod identity;
mod kinds;
mod kubernetes;
mod paging;
mod repeats;

pub use self::assumption::Assumption;
use self::assumption::Topic;
use super::{Catalog, Conventions, Endpoint, Entry, Login, Provider, Service};
use crate::naming;
use crate::problem::Problem;
use crate::stages::api::{Api, Resource};
use crate::stages::config::{Edition, KindSettings, OpenApi, ServiceSettings};

/// One resource, while its settings are worked out.
struct Draft<'a> {
    resource: &'a mut Resource,
    endpoint: &'a Endpoint,
    /// The header that takes an API key.
    key_header: Option<&'a String>,
    /// With the first, no field that release 0.1 gave the kind may change.
    edition: Edition,
    settings: KindSettings,
    assumptions: Vec<Assumption>,
}

impl Catalog {
    /// The kinds that `api` describes.
    ///
    /// # Errors
    ///
    /// `settings` gives the API a name that cannot be used.
    pub fn inferred(api: Api, settings: &OpenApi) -> Result<Self, Problem> {
        let endpoint = endpoint(&api, settings)?;
        let key_header = settings.key_header.clone().or_else(|| api.key_header.clone());
        let login = Login::Key { header: key_header.clone(), endpoint: endpoint.clone() };
        let provider = provider(&api, settings, login)?;
        let service = Service {
            project: provider.name.clone(),
            types: Vec::new(),
            ..Service::empty(&provider.slug)
        };
        let service =
            service.with_kinds(api.resources, &endpoint, key_header.as_ref(), settings.edition);
        Ok(Self { provider, defaults: KindSettings::default(), services: [service].into() })
    }
}

impl Service {
    /// This service of Keystone's catalog, with the kinds that `api` describes.
    ///
    /// Unless `settings` give a version, it is the one that the document's paths have.
    pub fn described(mut self, mut api: Api, settings: &ServiceSettings) -> Self {
        let base = api.base_path.trim_end_matches('/').to_owned();
        for resource in &mut api.resources {
            let paths = [&mut resource.path, &mut resource.item_path];
            for path in paths.into_iter().chain(&mut resource.list_path) {
                *path = from_the_version(&format!("{base}{path}")).unwrap_or_else(|| path.clone());
            }
        }
        let first = |resource: &Resource| resource.path.split('/').nth(1).map(str::to_owned);
        let versions = api.resources.iter().filter_map(first).filter(|it| naming::is_version(it));
        if let Some(latest) = versions.max().filter(|_| settings.version.is_none()) {
            self.version = latest;
        }
        let is_ours =
            |it: String| !naming::is_version(&it) || it == self.version || self.version.is_empty();
        api.resources.retain(|resource| first(resource).is_some_and(is_ours));
        // The login sends these.
        let headers =
            ["X-Auth-Token", "OpenStack-API-Version"].map(|it| (it.to_owned(), String::new()));
        let endpoint =
            Endpoint { base_path: String::new(), headers: headers.into(), query: Vec::new() };
        let mut service = self.with_kinds(api.resources, &endpoint, None, settings.edition);
        let assumptions =
            service.entries.iter_mut().flat_map(|it| it.assumptions.iter_mut().flatten());
        for assumption in
            assumptions.filter(|it| matches!(it.topic, Topic::Header(_) | Topic::Query(_)))
        {
            assumption.topic = Topic::Unsendable;
            assumption.text += ", which is not sent to a service of Keystone's catalog";
        }
        service
    }

    fn with_kinds(
        self,
        mut resources: Vec<Resource>,
        endpoint: &Endpoint,
        key_header: Option<&String>,
        edition: Edition,
    ) -> Self {
        resources.retain(|resource| {
            [&resource.path, &resource.item_path].into_iter().all(|path| naming::is_path(path))
        });
        let names = kinds::names(&resources);
        let paths: Vec<_> = resources.iter().map(|resource| resource.path.clone()).collect();
        let entries = resources.iter_mut().zip(names).map(|(resource, (kind, alias))| {
            let path = resource.path.clone();
            let mut draft = Draft::infer(resource, endpoint, key_header, edition);
            draft.children(&paths);
            let Draft { settings, assumptions, edition, .. } = draft;
            Entry {
                kind,
                alias,
                client: self.name.clone(),
                resource: path,
                orc: false,
                settings,
                in_presets: Default::default(),
                assumptions: Some(assumptions),
                edition,
            }
        });
        Self {
            conventions: Conventions::Inferred,
            entries: entries.collect(),
            facts: super::Facts::Read(resources),
            ..self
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
    fn infer(
        resource: &'a mut Resource,
        endpoint: &'a Endpoint,
        key_header: Option<&'a String>,
        edition: Edition,
    ) -> Self {
        let settings =
            KindSettings { doc: resource.clues.description.clone(), ..KindSettings::default() };
        let mut draft =
            Self { resource, endpoint, key_header, edition, settings, assumptions: Vec::new() };
        draft.bodies();
        draft.kubernetes();
        draft.identity();
        draft.summaries();
        draft.echoes();
        draft.conventions();
        draft.states();
        draft.repeats();
        draft.paging();
        draft.required_parameters();
        draft
    }

    fn assume(&mut self, topic: Topic, text: String) {
        self.assumptions.push(Assumption { topic, text, is_open: false });
    }

    fn ask(&mut self, topic: Topic, text: String) {
        self.assumptions.push(Assumption { topic, text, is_open: true });
    }
}
