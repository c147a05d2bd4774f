//! Gets from a catalog's endpoint to the root of the API version that we speak.

mod microversions;

use std::collections::HashMap;

use http::HeaderMap;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use self::microversions::Ceilings;
use crate::cloud::provider::Transport;
use crate::cloud::{CloudError, Method, Request, Response, Service};
use crate::rest::decode;

/// What has been found out about the services' versions.
#[derive(Default)]
pub(super) struct Roots {
    /// The versioned roots, by endpoint and version.
    found: Mutex<HashMap<(Url, &'static str), Url>>,
    pub ceilings: Ceilings,
}

/// An API version as it appears in a path: `v2` or `v2.1`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    major: u32,
    minor: u32,
}

/// One entry of a service's version document.
#[derive(Deserialize)]
struct Offer {
    id: String,
    #[serde(default)]
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Link {
    rel: Option<String>,
    href: Option<String>,
}

impl Roots {
    pub(super) async fn find(
        &self,
        transport: &Transport,
        service: &Service,
        endpoint: Url,
        headers: &HeaderMap,
    ) -> Result<Url, CloudError> {
        let Some(wanted) = Version::parse(service.version) else {
            return Ok(endpoint);
        };
        let (base, listed, suffix) = split(&endpoint);
        if listed.is_some_and(|listed| listed.serves(wanted)) {
            return Ok(endpoint);
        }
        let key = (endpoint, service.version);
        if let Some(root) = self.found.lock().get(&key) {
            return Ok(root.clone());
        }

        let failed = |error: CloudError| {
            error.before_request(format!("discovering the {} API", service.name))
        };
        let request = Request::new(Method::GET, "");
        let response = transport
            .send(service.name, &base, &request, headers.clone())
            .await
            .map_err(failed)?;
        // Many clouds do not serve the document, and then the usual path is right.
        let segment = match offers(&response) {
            Some(offers) => choose(&offers, wanted, service.version).map_err(failed)?,
            None => service.version.to_owned(),
        };
        let mut root = base.clone();
        root.set_path(&format!(
            "{}/{segment}{suffix}",
            base.path().trim_end_matches('/')
        ));
        if !matches!(response.status, 401 | 408 | 429 | 500..) {
            self.found.lock().insert(key, root.clone());
        }
        Ok(root)
    }
}

impl Version {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let number = text.strip_prefix('v')?;
        let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
        Some(Self {
            major: major.parse().ok()?,
            minor: minor.parse().ok()?,
        })
    }

    fn serves(self, wanted: Self) -> bool {
        self.major == wanted.major && self.minor >= wanted.minor
    }
}

/// Splits an endpoint around its version, which may be followed by a project's ID.
fn split(endpoint: &Url) -> (Url, Option<Version>, String) {
    let segments: Vec<_> = endpoint.path().trim_end_matches('/').split('/').collect();
    let mut last_two = segments.iter().enumerate().rev().take(2);
    let Some((at, version)) = last_two.find_map(|(at, text)| Some((at, Version::parse(text)?)))
    else {
        return (endpoint.clone(), None, String::new());
    };
    let mut base = endpoint.clone();
    base.set_path(&segments[..at].join("/"));
    let suffix = segments
        .get(at + 1)
        .map_or_else(String::new, |project| format!("/{project}"));
    (base, Some(version), suffix)
}

fn offers(response: &Response) -> Option<Vec<Offer>> {
    let mut document: Value = response.json().ok()?;
    let versions = document.get_mut("versions")?;
    let list = match versions.get_mut("values") {
        Some(values) => values.take(),
        None => versions.take(),
    };
    decode(list)
        .ok()
        .filter(|offers: &Vec<Offer>| !offers.is_empty())
}

/// The path segment of the oldest version that will do.
///
/// No more than that is taken from the link. Behind a proxy its host and prefix are often wrong,
/// and a token goes only where the catalog says.
fn choose(offers: &[Offer], wanted: Version, usual: &str) -> Result<String, CloudError> {
    let serves = |text: &str| Version::parse(text).filter(|version| version.serves(wanted));
    let fitting = offers
        .iter()
        .filter_map(|offer| Some((serves(&offer.id)?, offer)));
    let Some((_, offer)) = fitting.min_by_key(|(version, _)| *version) else {
        let offered: Vec<_> = offers.iter().map(|offer| offer.id.as_str()).collect();
        let offered = offered.join(", ");
        return Err(CloudError::not_sent(format!(
            "it has no version {usual} (it has: {offered})"
        )));
    };
    let link = offer
        .links
        .iter()
        .find(|link| link.rel.as_deref() == Some("self"));
    let segment =
        link.and_then(|link| link.href.as_ref()?.trim_end_matches('/').rsplit('/').next());
    Ok(segment
        .filter(|text| Version::parse(text).is_some())
        .unwrap_or(usual)
        .to_owned())
}
