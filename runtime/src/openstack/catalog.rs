//! Finds a service in the catalog that comes with a token.

use std::collections::BTreeSet;

use serde::Deserialize;
use url::Url;

use super::clouds_yaml;
use super::config::{Route, Routes};
use crate::cloud::provider::parse_endpoint;
use crate::cloud::{CloudError, Service};

/// Older names by which `clouds.yaml` may know a service, though no catalog that we can use does.
const ALIASES: [(&str, &str); 3] = [
    ("block-storage", "volume"),
    ("block-storage", "volumev2"),
    ("shared-file-system", "share"),
];

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Catalog {
    entries: Vec<Entry>,
    #[serde(skip)]
    routes: Routes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    r#type: String,
    endpoints: Vec<Endpoint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Endpoint {
    interface: String,
    region_id: Option<String>,
    region: Option<String>,
    url: String,
}

impl Endpoint {
    fn region(&self) -> Option<&str> {
        self.region_id.as_deref().or(self.region.as_deref())
    }
}

impl Catalog {
    /// Lets `routes` overrule the catalog.
    pub(super) fn with_routes(mut self, routes: &Routes, project: Option<&str>) -> Self {
        self.routes = routes.clone();
        let endpoints = self
            .routes
            .values_mut()
            .filter_map(|it| it.endpoint.as_mut());
        for (endpoint, project) in endpoints.zip(project.into_iter().cycle()) {
            *endpoint = endpoint.replace("%(project_id)s", project);
        }
        self
    }

    /// The region of a cloud that has just one. Naming it later then leaves the scope as it was.
    pub(super) fn only_region(&self) -> Option<String> {
        let mut regions = regions(self.entries.iter().flat_map(|entry| &entry.endpoints));
        regions
            .pop_first()
            .filter(|_| regions.is_empty())
            .map(str::to_owned)
    }

    pub(super) fn endpoint(
        &self,
        service: &Service,
        interface: &str,
        region: Option<&str>,
    ) -> Result<Url, CloudError> {
        // A resource's scope has one region, and a 404 from any other would count as its end.
        if let Some((key, other)) = self.setting(service, "region_name", |it| &it.region)
            && region
                .map(str::to_owned)
                .or_else(|| self.only_region())
                .as_deref()
                != Some(other)
        {
            return Err(CloudError::not_sent(format!(
                "{key} is not supported: use a cloud of its own with region_name {other:?}"
            )));
        }
        if let Some((key, url)) = self.setting(service, "endpoint_override", |it| &it.endpoint) {
            return parse_endpoint(url).map_err(|error| error.context(key));
        }
        let interface = match self.setting(service, "interface", |it| &it.interface) {
            Some((key, given)) => clouds_yaml::interface(&key, given)?,
            None => interface,
        };
        self.listed(service, interface, region)
    }

    /// The key and the value of a setting for `service` alone.
    fn setting(
        &self,
        service: &Service,
        suffix: &str,
        field: impl Fn(&Route) -> &Option<String>,
    ) -> Option<(String, &str)> {
        let aliases = ALIASES.iter().filter(|(name, _)| *name == service.name);
        let aliases = aliases.map(|(_, alias)| alias);
        let mut names = [&service.name]
            .into_iter()
            .chain(service.types)
            .chain(aliases);
        names.find_map(|name| {
            let value = field(self.routes.get(*name)?).as_deref()?;
            Some((format!("{}_{suffix}", name.replace('-', "_")), value))
        })
    }

    fn listed(
        &self,
        service: &Service,
        interface: &str,
        region: Option<&str>,
    ) -> Result<Url, CloudError> {
        let name = service.name;
        let offered: Vec<&Endpoint> = (service.types.iter())
            .flat_map(|wanted| {
                self.entries
                    .iter()
                    .filter(move |entry| entry.r#type == *wanted)
            })
            .flat_map(|entry| &entry.endpoints)
            .collect();
        if offered.is_empty() {
            return Err(self.lacks(service));
        }

        // An endpoint without a region serves them all, where a region has none of its own.
        let mut usable = offered.clone();
        usable.retain(|endpoint| endpoint.interface == interface);
        usable.retain(|endpoint| region.is_none() || [region, None].contains(&endpoint.region()));
        usable.sort_by_key(|endpoint| endpoint.region().is_none());

        let regions = regions(usable.iter().copied());
        if regions.len() > 1 {
            let regions = joined(regions);
            return Err(CloudError::not_sent(format!(
                "the {name} service is in several regions: set region_name to one of {regions}"
            )));
        }
        let Some(endpoint) = usable.first() else {
            let place = |region: Option<&str>| {
                region.map_or_else(String::new, |name| format!(" in region {name}"))
            };
            let others = joined(
                offered
                    .iter()
                    .map(|other| format!("{}{}", other.interface, place(other.region()))),
            );
            return Err(CloudError::not_sent(format!(
                "the catalog has no {interface} endpoint for {name}{} (it has: {others})",
                place(region)
            )));
        };
        parse_endpoint(&endpoint.url)
            .map_err(|error| error.context(format!("the catalog's {name} endpoint")))
    }

    fn lacks(&self, service: &Service) -> CloudError {
        let offered = self
            .entries
            .iter()
            .filter(|entry| !entry.endpoints.is_empty());
        let hint = match joined(offered.map(|entry| &entry.r#type)) {
            types if types.is_empty() => {
                "it is empty; check that clouds.yaml names a project".to_owned()
            }
            types => format!("it has: {types}"),
        };
        CloudError::no_service(format!(
            "the catalog has no {} service ({hint})",
            service.name
        ))
    }
}

fn regions<'a>(endpoints: impl Iterator<Item = &'a Endpoint>) -> BTreeSet<&'a str> {
    endpoints.filter_map(Endpoint::region).collect()
}

/// Sorted, and each once.
fn joined(names: impl IntoIterator<Item = impl Into<String>>) -> String {
    let names: BTreeSet<String> = names.into_iter().map(Into::into).collect();
    Vec::from_iter(names).join(", ")
}
