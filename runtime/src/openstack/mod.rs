//! OpenStack as a [`Provider`]: `clouds.yaml`, Keystone, the catalog and the services' errors.
//!
//! The Secret has the key `clouds.yaml`, and may have PEM certificates under `cacert`. It is a
//! tenant's input, so nothing in it names a local file or a program, and no `OS_*` variable is read.

mod catalog;
mod clouds_yaml;
mod config;
mod discovery;
mod entry;
mod fault;
mod handout;
mod identities;
mod keystone;
mod login;
mod session;
mod watchful;
mod yaml;

use std::sync::Arc;

use async_trait::async_trait;

use self::config::Config;
use self::identities::Identities;
use self::login::Login;
use self::watchful::Watchful;
use crate::cloud::provider::{Connector, LoginCache};
use crate::cloud::{ClientOptions, CloudError, Conventions, Credentials, Provider, Session};

/// Neutron refuses with a 409 when a quota is used up. Keystone cuts a list off at its `list_limit`,
/// with no link to the rest.
pub const CONVENTIONS: Conventions = Conventions::NONE
    .over_quota(&["OverQuota", "Quota exceeded"])
    .truncation_flag("truncated")
    .owner_fields(&[
        "project_id",
        "tenant_id",
        "owner",
        "os-vol-tenant-attr:tenant_id",
        "os-extended-snapshot-attributes:project_id",
        "os-backup-project-attr:project_id",
    ]);

/// Logs in to OpenStack clouds with a password or an application credential.
pub struct OpenStack {
    connector: Connector,
    /// Reading a Secret costs more than all else that a pass does to log in.
    configs: LoginCache<Credentials, Config>,
    logins: LoginCache<Config, Login>,
    identities: Arc<Identities>,
}

impl OpenStack {
    /// A provider that has not logged in anywhere yet.
    pub fn new(options: ClientOptions) -> Self {
        Self {
            configs: LoginCache::new(options.session_cache_size),
            logins: LoginCache::new(options.session_cache_size),
            identities: Arc::new(Identities::new()),
            connector: Connector::new(options),
        }
    }
}

#[async_trait]
impl Provider for OpenStack {
    fn name(&self) -> &str {
        "OpenStack"
    }

    fn cloud_name(&self, credentials: &Credentials) -> String {
        entry::usual_name(credentials)
    }

    async fn connect(&self, credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
        let config = self
            .configs
            .get_or_insert(credentials.clone(), clouds_yaml::read)?;
        let login = self
            .logins
            .get_or_insert(Config::clone(&config), |config| {
                let transport = self
                    .connector
                    .transport(config.auth_url.as_str(), &config.trust)?;
                Ok(Login::new(
                    config.clone(),
                    transport,
                    self.identities.clone(),
                ))
            })?;
        Ok(Arc::new(Watchful::open(login).await?))
    }
}
