//! Reads one cloud out of a Secret.
//!
//! Keys that are not declared here are ignored. That includes the paths `cacert`, `cert` and
//! `key`, and the endpoint overrides.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use url::Url;

use super::config::{ApplicationCredential, Auth, Config, Domain, InDomain, Target};
use super::discovery::Version;
use crate::cloud::provider::{Trust, parse_endpoint};
use crate::cloud::{CloudError, Credentials, Sensitive};

const CLOUDS_KEY: &str = "clouds.yaml";
const CA_KEY: &str = "cacert";

/// The settings of the cloud that `credentials` names.
pub(super) fn read(credentials: &Credentials) -> Result<Config, CloudError> {
    let Credentials { data, cloud_name } = credentials;
    let yaml = data.get(CLOUDS_KEY).ok_or_else(|| {
        let keys = listed(data.keys());
        CloudError::not_sent(format!(
            "the Secret has no key {CLOUDS_KEY} (it has: {keys})"
        ))
    })?;
    let mut clouds = parse(yaml)?;
    let cloud = clouds.remove(cloud_name).ok_or_else(|| {
        let names = listed(clouds.keys());
        CloudError::not_sent(format!(
            "{CLOUDS_KEY} has no cloud {cloud_name:?} (it has: {names})"
        ))
    })?;
    let ca = data.get(CA_KEY).filter(|pem| !pem.trim_ascii().is_empty());
    (cloud.unwrap_or_default().config(ca))
        .map_err(|error| error.context(format!("cloud {cloud_name:?} in {CLOUDS_KEY}")))
}

fn parse(yaml: &[u8]) -> Result<BTreeMap<String, Option<Cloud>>, CloudError> {
    let options = serde_saphyr::options! {
        // As in the Python and Go clients.
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        with_snippet: false,
    };
    match serde_saphyr::from_slice_with_options::<Option<File>>(yaml, options) {
        Ok(file) => Ok(file.and_then(|file| file.clouds).unwrap_or_default()),
        // The parser's own message may quote the text, and with it a password.
        Err(error) => {
            let place = error.location().map_or_else(String::new, |at| {
                format!(" at line {}, column {}", at.line(), at.column())
            });
            Err(CloudError::not_sent(format!(
                "{CLOUDS_KEY} is invalid{place}: expected YAML with settings under clouds.<name>; \
                 check the indentation, and quote values that have special characters"
            )))
        }
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.map(String::as_str).collect();
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(", ")
    }
}

/// A scalar exactly as it was typed, so that `007` stays `007`. An empty one counts as absent.
#[derive(Default)]
struct Text(Option<String>);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        Ok(Self(text.filter(|text| !text.is_empty())))
    }
}

impl Text {
    fn get(&self) -> Option<String> {
        self.0.clone()
    }

    fn or(&self, other: &Self) -> Option<String> {
        self.get().or_else(|| other.get())
    }
}

#[derive(Deserialize)]
struct File {
    clouds: Option<BTreeMap<String, Option<Cloud>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cloud {
    auth: Option<AuthSection>,
    auth_type: Text,
    region_name: Text,
    endpoint_type: Text,
    interface: Text,
    verify: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AuthSection {
    auth_url: Text,
    user_id: Text,
    username: Text,
    password: Text,
    user_domain_id: Text,
    user_domain_name: Text,
    project_id: Text,
    project_name: Text,
    tenant_id: Text,
    tenant_name: Text,
    project_domain_id: Text,
    project_domain_name: Text,
    domain_id: Text,
    domain_name: Text,
    default_domain: Text,
    default_domain_id: Text,
    default_domain_name: Text,
    system_scope: Text,
    trust_id: Text,
    application_credential_id: Text,
    application_credential_name: Text,
    application_credential_secret: Text,
}

impl Cloud {
    fn config(mut self, ca: Option<&Vec<u8>>) -> Result<Config, CloudError> {
        let section = self.auth.take().unwrap_or_default();
        let only_has_application_secret =
            section.password.0.is_none() && section.application_credential_secret.0.is_some();
        let auth_type = self
            .auth_type
            .get()
            .unwrap_or_else(|| "password".to_owned());
        let auth = match auth_type.to_lowercase().trim_start_matches("v3") {
            "password" if !only_has_application_secret => section.password_auth()?,
            "password" | "applicationcredential" => section.application_credential_auth()?,
            _ => {
                return Err(unsupported(
                    "auth_type",
                    &auth_type,
                    "password or v3applicationcredential",
                ));
            }
        };
        Ok(Config {
            auth_url: section.keystone_root()?,
            auth,
            region: self.region_name.get(),
            interface: self.interface()?,
            trust: match ca {
                _ if !self.verifies()? => Trust::Anyone,
                Some(pem) => Trust::Only(pem.clone()),
                None => Trust::Default,
            },
        })
    }

    fn interface(&self) -> Result<&'static str, CloudError> {
        let Some(given) = self.endpoint_type.or(&self.interface) else {
            return Ok("public");
        };
        let known = ["public", "internal", "admin"];
        (known
            .into_iter()
            .find(|name| *name == given.to_lowercase().trim_end_matches("url")))
        .ok_or_else(|| unsupported("interface", &given, "public, internal or admin"))
    }

    fn verifies(&self) -> Result<bool, CloudError> {
        let Some(given) = self.verify.get() else {
            return Ok(true);
        };
        match given.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(unsupported(
                "verify",
                &given,
                "true or false, and put a CA in the Secret's cacert",
            )),
        }
    }
}

impl AuthSection {
    fn keystone_root(&self) -> Result<Url, CloudError> {
        let given = self.auth_url.get().ok_or_else(|| missing("auth_url"))?;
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

    fn password_auth(&self) -> Result<Auth, CloudError> {
        Ok(Auth::Password {
            user: self.user()?,
            password: Sensitive::new(self.password.get().ok_or_else(|| missing("password"))?),
            target: self.target(),
        })
    }

    fn application_credential_auth(&self) -> Result<Auth, CloudError> {
        let credential = match (
            self.application_credential_id.get(),
            self.application_credential_name.get(),
        ) {
            (Some(id), _) => ApplicationCredential::Id { id },
            (None, Some(name)) => ApplicationCredential::Name {
                name,
                user: self.user()?,
            },
            (None, None) => {
                return Err(missing(
                    "application_credential_id or auth.application_credential_name",
                ));
            }
        };
        let secret = self.application_credential_secret.get();
        let secret =
            Sensitive::new(secret.ok_or_else(|| missing("application_credential_secret"))?);
        Ok(Auth::ApplicationCredential { credential, secret })
    }

    fn user(&self) -> Result<InDomain, CloudError> {
        let domain = self
            .user_domain()
            .or_else(|| self.shared_domain())
            .or_else(|| self.project_domain());
        in_domain(self.user_id.get(), self.username.get(), domain)
            .ok_or_else(|| missing("username or auth.user_id"))
    }

    fn target(&self) -> Option<Target> {
        if let Some(id) = self.trust_id.get() {
            return Some(Target::Trust { id });
        }
        if self.system_scope.0.is_some() {
            return Some(Target::System { all: true });
        }
        let project = in_domain(
            self.project_id.or(&self.tenant_id),
            self.project_name.or(&self.tenant_name),
            self.project_domain()
                .or_else(|| self.shared_domain())
                .or_else(|| self.user_domain()),
        );
        let whole_domain = || domain(&self.domain_id, &self.domain_name).map(Target::Domain);
        project.map(Target::Project).or_else(whole_domain)
    }

    fn user_domain(&self) -> Option<Domain> {
        domain(&self.user_domain_id, &self.user_domain_name)
    }

    fn project_domain(&self) -> Option<Domain> {
        domain(&self.project_domain_id, &self.project_domain_name)
    }

    /// The domain of both the user and the project, unless they have their own.
    fn shared_domain(&self) -> Option<Domain> {
        domain(&self.domain_id, &self.domain_name)
            .or_else(|| domain(&self.default_domain_id, &self.default_domain_name))
            .or_else(|| self.default_domain.get().map(Domain::Id))
    }
}

fn domain(id: &Text, name: &Text) -> Option<Domain> {
    id.get()
        .map(Domain::Id)
        .or_else(|| name.get().map(Domain::Name))
}

fn in_domain(id: Option<String>, name: Option<String>, domain: Option<Domain>) -> Option<InDomain> {
    let domain = domain.unwrap_or_else(|| Domain::Id("default".to_owned()));
    id.map(|id| InDomain::Id { id })
        .or_else(|| name.map(|name| InDomain::Name { name, domain }))
}

fn missing(key: &str) -> CloudError {
    CloudError::not_sent(format!("auth.{key} is missing"))
}

fn unsupported(key: &str, given: &str, accepted: &str) -> CloudError {
    CloudError::not_sent(format!("{key} {given:?} is not supported: use {accepted}"))
}
