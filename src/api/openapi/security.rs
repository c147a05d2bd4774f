//! Reads a document's security schemes.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Document, elements, entries};
use super::endpoint::Endpoint;
use crate::secret_names::names_a_secret;
use crate::stages::api::Security;

/// The OAuth2 flows that need no browser, as OpenAPI 3 and Swagger 2 call them.
const UNATTENDED: &[&str] = &["clientCredentials", "application", "password"];

pub fn read(document: &Document) -> Security {
    let flows = || {
        let oauth = schemes(document).filter(|scheme| scheme["type"] == "oauth2");
        oauth.flat_map(|it| entries(&it["flows"]).chain(it["flow"].as_str().map(|name| (name, it))))
    };
    // One endpoint usually serves every grant, so any flow's will do if none is for programs.
    let has_unattended = flows().any(|(name, _)| UNATTENDED.contains(&name));
    let fitting = flows().filter(|(name, _)| !has_unattended || UNATTENDED.contains(name));
    let token_url = agreed(fitting.map(|(_, flow)| &flow["tokenUrl"]));
    let token_url = token_url.map(|url| on_own_server(document, &url).unwrap_or(&url).to_owned());
    let keys = schemes(document).filter(|it| it["type"] == "apiKey" && it["in"] == "query");
    Security {
        key_query: agreed(keys.map(|scheme| &scheme["name"])),
        token_url,
        has_oauth: schemes(document)
            .any(|it| it["type"] == "oauth2" || it["type"] == "openIdConnect"),
    }
}

/// The one parameter in `place` that is named like a secret and that most calls require. Some
/// documents have that instead of a scheme.
pub fn usual_key(endpoints: &[Endpoint<'_>], place: &str) -> Option<String> {
    let mut counts = HashMap::<_, usize>::new();
    for (name, parameter) in
        endpoints.iter().flat_map(|it| it.parameters(place).unwrap_or_default())
    {
        *counts.entry(name).or_default() += usize::from(parameter["required"] == true);
    }
    let is_key = |name: &str| names_a_secret(name) && !name.eq_ignore_ascii_case("authorization");
    let mut keys =
        counts.into_iter().filter(|(name, count)| 2 * count > endpoints.len() && is_key(name));
    keys.next().filter(|_| keys.next().is_none()).map(|(name, _)| name.to_owned())
}

/// One that cannot be read is left out, since a Secret can say all that it would.
fn schemes(document: &Document) -> impl Iterator<Item = &Value> {
    let root = &document.root;
    let tables = [&root["securityDefinitions"], &root["components"]["securitySchemes"]];
    tables.into_iter().flat_map(entries).filter_map(|(_, scheme)| document.resolve(scheme).ok())
}

/// The text that all of `values` are.
fn agreed<'d>(values: impl Iterator<Item = &'d Value>) -> Option<String> {
    let mut texts = values.filter_map(Value::as_str).map(str::trim).filter(|it| !it.is_empty());
    let first = texts.next()?;
    texts.all(|text| text == first).then(|| first.to_owned())
}

/// The path of `url`, if its host is one that the document gives for the API itself.
fn on_own_server<'u>(document: &Document, url: &'u str) -> Option<&'u str> {
    let (host, path) = split(url)?;
    let servers = elements(&document.root["servers"]).filter_map(|it| split(it["url"].as_str()?));
    let mut hosts = servers.map(|(host, _)| host).chain(document.root["host"].as_str());
    hosts.any(|own| own.eq_ignore_ascii_case(host)).then_some(path).filter(|it| !it.is_empty())
}

/// The host and what follows it, unless `url` is relative. A variable may stand for the host.
fn split(url: &str) -> Option<(&str, &str)> {
    let rest = url.split_once("://").map(|(_, rest)| rest);
    let rest = rest.or(url.starts_with('{').then_some(url))?;
    Some(rest.split_at(rest.find('/').unwrap_or(rest.len())))
}
