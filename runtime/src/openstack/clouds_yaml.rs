//! Turns one cloud's entry in a Secret into its configuration.
//!
//! Keys that are not read here are ignored. That includes the paths `cacert`, `cert` and `key`.

use url::Url;

use super::config::{ApplicationCredential, Auth, Config, Domain, InDomain, Routes, Target};
use super::discovery::Version;
use super::entry::{self, Entry, Result};
use crate::cloud::lockout::Fingerprint;
use crate::cloud::provider::{Trust, parse_endpoint};
use crate::cloud::{CloudError, Credentials, Sensitive};

pub(super) const CA_KEY: &str = "cacert";

/// The settings of the cloud that `credentials` names.
pub(super) fn read(credentials: &Credentials) -> Result<Config> {
    let entry = entry::find(credentials)?;
    config(&entry, credentials).map_err(|error| entry::in_cloud(error, &credentials.cloud_name))
}

fn config(entry: &Entry, credentials: &Credentials) -> Result<Config> {
    let ca = credentials.data.get(CA_KEY);
    let ca = ca.filter(|pem| !pem.trim_ascii().is_empty());
    let given = entry.top.text("endpoint_type")?;
    Ok(Config {
        source: Fingerprint::of(credentials),
        auth: auth(entry)?,
        auth_url: keystone_root(entry)?,
        region: entry.region.clone(),
        interface: match given.or(entry.top.text("interface")?) {
            Some(given) => interface("interface", &given)?,
            None => "public",
        },
        routes: routes(entry),
        trust: match ca {
            _ if !verifies(entry, ca.is_some())? => Trust::Anyone,
            Some(pem) => Trust::Only(pem.clone()),
            None => Trust::Default,
        },
    })
}

pub(super) fn interface(key: &str, given: &str) -> Result<&'static str> {
    let known = ["public", "internal", "admin"];
    known
        .into_iter()
        .find(|name| *name == given.to_lowercase().trim_end_matches("url"))
        .ok_or_else(|| unsupported(key, given, "public, internal or admin"))
}

/// The settings for single services, such as `compute_endpoint_override`. They are checked when
/// that service is called, since a file may have some for services that we never use.
fn routes(entry: &Entry) -> Routes {
    let mut routes = Routes::new();
    // The keys come sorted, so `endpoint_override` replaces `endpoint`, and `endpoint_type` is first.
    for key in entry.top.keys() {
        let Ok(Some(value)) = entry.top.text(key) else {
            continue;
        };
        let service = |suffixes: &[&str]| {
            let service = suffixes.iter().find_map(|it| key.strip_suffix(it));
            service.map(|service| service.replace('_', "-"))
        };
        if let Some(service) = service(&["_endpoint", "_endpoint_override"]) {
            routes.entry(service).or_default().endpoint = Some(value);
        } else if let Some(service) = service(&["_endpoint_type", "_interface"]) {
            let route = routes.entry(service).or_default();
            route.interface.get_or_insert(value);
        } else if let Some(service) = service(&["_region_name"]) {
            routes.entry(service).or_default().region = Some(value);
        }
    }
    routes
}

fn verifies(entry: &Entry, has_ca: bool) -> Result<bool> {
    let boolean = |given: &str| match given.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    };
    if let Some(given) = entry.top.text("insecure")?
        && boolean(&given).ok_or_else(|| unsupported("insecure", &given, "true or false"))?
    {
        return Ok(false);
    }
    let Some(given) = entry.top.text("verify")? else {
        return Ok(true);
    };
    // Anything else is the path of a CA, for which the Secret's stands in.
    boolean(&given).or(has_ca.then_some(true)).ok_or_else(|| {
        let accepted = "true or false, and put a CA in the Secret's cacert";
        unsupported("verify", &given, accepted)
    })
}

fn keystone_root(entry: &Entry) -> Result<Url> {
    let Some(mut given) = entry.login("auth_url")? else {
        return Err(
            match entry.top.text("profile")?.or(entry.top.text("cloud")?) {
                Some(profile) => CloudError::not_sent(format!(
                    "auth.auth_url is missing, and the profile {profile:?} is not read: \
                 copy its settings into the entry"
                )),
                None => missing("auth_url"),
            },
        );
    };
    if let Some(region) = &entry.region {
        given = given.replace("{region_name}", region);
    }
    if given.contains(['{', '}']) {
        return Err(CloudError::not_sent(
            "auth.auth_url has a placeholder: only {region_name} is filled in, and it needs a region",
        ));
    }
    let mut url = parse_endpoint(&given).map_err(|error| error.context("auth.auth_url"))?;
    let path = url
        .path()
        .trim_end_matches('/')
        .trim_end_matches("/auth/tokens");
    let base = match path.rsplit_once('/') {
        Some((base, last)) if Version::parse(last).is_some() => base,
        _ => path,
    };
    let path = format!("{base}/v3");
    url.set_path(&path);
    Ok(url)
}

fn auth(entry: &Entry) -> Result<Auth> {
    let auth_type = entry
        .top
        .text("auth_type")?
        .or(entry.auth.text("auth_type")?);
    let auth_type = auth_type.unwrap_or_else(|| "password".to_owned());
    let has = |key| !matches!(entry.login(key), Ok(None));
    match auth_type.to_lowercase().trim_start_matches("v3") {
        "password" if has("password") => password(entry),
        "password" if has("application_credential_secret") => application_credential(entry),
        "password" if has("token") || has("auth_token") => Err(CloudError::not_sent(
            "a token is not supported, as it expires: use a password or an application credential",
        )),
        "password" => password(entry),
        "applicationcredential" => application_credential(entry),
        _ => Err(unsupported(
            "auth_type",
            &auth_type,
            "password or v3applicationcredential",
        )),
    }
}

fn password(entry: &Entry) -> Result<Auth> {
    Ok(Auth::Password {
        user: user(entry)?,
        password: secret(entry, "password")?,
        target: target(entry)?,
    })
}

fn application_credential(entry: &Entry) -> Result<Auth> {
    let credential = match (
        entry.login("application_credential_id")?,
        entry.login("application_credential_name")?,
    ) {
        (Some(id), _) => ApplicationCredential::Id { id },
        (None, Some(name)) => ApplicationCredential::Name {
            name,
            user: user(entry)?,
        },
        (None, None) => {
            return Err(missing(
                "application_credential_id or auth.application_credential_name",
            ));
        }
    };
    let secret = secret(entry, "application_credential_secret")?;
    Ok(Auth::ApplicationCredential { credential, secret })
}

fn secret(entry: &Entry, key: &str) -> Result<Sensitive> {
    let secret = entry.login(key)?.ok_or_else(|| missing(key))?;
    Ok(Sensitive::new(secret))
}

fn user(entry: &Entry) -> Result<InDomain> {
    let id = entry.login("user_id")?;
    let name = entry.login_any(&["username", "user_name"])?;
    in_domain(id, name, home(entry, "user_domain", "project_domain")?)
        .ok_or_else(|| missing("username or auth.user_id"))
}

fn target(entry: &Entry) -> Result<Option<Target>> {
    if let Some(id) = entry.login("trust_id")? {
        return Ok(Some(Target::Trust { id }));
    }
    match entry.login("system_scope")? {
        Some(scope) if ["all", "true"].contains(&&*scope.to_lowercase()) => {
            return Ok(Some(Target::System { all: true }));
        }
        Some(other) => return Err(unsupported("system_scope", &other, "all")),
        None => {}
    }
    let project = in_domain(
        entry.login_any(&["project_id", "tenant_id"])?,
        entry.login_any(&["project_name", "tenant_name"])?,
        home(entry, "project_domain", "user_domain")?,
    );
    let whole_domain = domain(entry, "domain")?.map(Target::Domain);
    Ok(project.map(Target::Project).or(whole_domain))
}

/// The domain of the user or the project: its `own`, or one for both, or the `other`'s.
fn home(entry: &Entry, own: &str, other: &str) -> Result<Domain> {
    for stem in [own, "domain", "default_domain"] {
        if let Some(domain) = domain(entry, stem)? {
            return Ok(domain);
        }
    }
    let gopherclouds = entry.login("default_domain")?.map(Domain::Id);
    let found = gopherclouds.or(domain(entry, other)?);
    Ok(found.unwrap_or_else(|| Domain::Id("default".to_owned())))
}

fn domain(entry: &Entry, stem: &str) -> Result<Option<Domain>> {
    let id = entry.login(&format!("{stem}_id"))?;
    let name = entry.login(&format!("{stem}_name"))?;
    Ok(id.map(Domain::Id).or(name.map(Domain::Name)))
}

fn in_domain(id: Option<String>, name: Option<String>, domain: Domain) -> Option<InDomain> {
    id.map(|id| InDomain::Id { id })
        .or_else(|| name.map(|name| InDomain::Name { name, domain }))
}

fn missing(key: &str) -> CloudError {
    CloudError::not_sent(format!("auth.{key} is missing"))
}

fn unsupported(key: &str, given: &str, accepted: &str) -> CloudError {
    CloudError::not_sent(format!("{key} {given:?} is not supported: use {accepted}"))
}
