//! The catalog as release 0.1 showed it. Generating uses the real one behind it, so corrections that
//! a view cannot hold still apply.

use std::sync::{Arc, LazyLock};

use super::View;
use super::api::{Api, Resource};
use super::config::{DependencySpec, KindSettings, OpenApi};
use crate::problem::Problem;
use crate::stages::catalog::{self as real, Conventions, Endpoint, Login};
pub use crate::stages::catalog::{Assumption, Proof};
use crate::stages::model::Identity;

#[derive(Debug)]
pub struct Catalog {
    pub provider: Provider,
    pub defaults: KindSettings,
    services: Vec<Service>,
    real: Arc<real::Catalog>,
}

#[derive(Debug)]
pub struct Service {
    pub name: String,
    pub project: String,
    pub aliases: Vec<String>,
    pub types: Vec<String>,
    pub version: String,
    pub defaults: KindSettings,
    pub entries: Vec<Entry>,
    /// The real catalog, and this service's place in it.
    real: (Arc<real::Catalog>, usize),
}

view! {
    #[derive(Debug)]
    Entry for real::Entry {
        kind: String,
        alias: Option<String>,
        client: String,
        resource: String,
        orc: bool,
        settings: KindSettings as view,
        in_presets: PresetDependencies as view,
        assumptions: Option<Vec<Assumption>>,
    }
    and {
        former: None,
        edition: Default::default(),
    }
}

view! {
    #[derive(Debug, Default, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    PresetDependencies for real::PresetDependencies {
        optional: Vec<DependencySpec>,
        import: Vec<DependencySpec>,
    }
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Provider {
    pub name: String,
    pub slug: String,
    pub secret: String,
    pub plain: Option<Plain>,
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Plain {
    pub base_path: String,
    pub key_header: Option<String>,
    pub headers: Vec<(String, String)>,
    pub query: Vec<(String, String)>,
}

impl View for Provider {
    type Real = real::Provider;

    fn of(provider: &real::Provider) -> Self {
        let real::Provider { name, slug, secret, login } = provider.clone();
        let plain = match login {
            Login::Keystone | Login::Client => None,
            Login::Key { header, endpoint: Endpoint { base_path, headers, query }, .. } => {
                Some(Plain { base_path, key_header: header, headers, query })
            }
        };
        Self { name, slug, secret, plain }
    }

    fn real(&self) -> real::Provider {
        let Self { name, slug, secret, plain } = self.clone();
        let login =
            plain.map_or(Login::Keystone, |Plain { base_path, key_header, headers, query }| {
                let endpoint = Endpoint { base_path, headers, query };
                Login::Key { header: key_header, endpoint, offered: Default::default() }
            });
        real::Provider { name, slug, secret, login }
    }
}

/// `plain` stands for the conventions as well as for the login.
pub(super) fn conventions(provider: &real::Provider) -> Conventions {
    if provider.login == Login::Keystone { Conventions::OpenStack } else { Conventions::Inferred }
}

impl View for Catalog {
    type Real = real::Catalog;

    fn of(catalog: &real::Catalog) -> Self {
        let real = Arc::new(catalog.clone());
        let services = catalog.services().iter().enumerate().map(|(index, service)| Service {
            name: service.name.clone(),
            project: service.project.clone(),
            aliases: service.aliases.clone(),
            types: service.types.clone(),
            version: service.version.clone(),
            defaults: View::of(&service.defaults),
            entries: View::of(&service.entries),
            real: (Arc::clone(&real), index),
        });
        Self {
            provider: View::of(&catalog.provider),
            defaults: View::of(&catalog.defaults),
            services: services.collect(),
            real,
        }
    }

    /// A program can change the two public fields, and nothing else.
    fn real(&self) -> real::Catalog {
        let mut catalog = real::Catalog::clone(&self.real);
        if self.provider != View::of(&catalog.provider) {
            catalog.provider = self.provider.real();
            for service in Arc::make_mut(&mut catalog.services) {
                service.conventions = conventions(&catalog.provider);
            }
        }
        if self.defaults != View::of(&catalog.defaults) {
            catalog.defaults = self.defaults.real();
        }
        catalog
    }
}

impl Catalog {
    pub fn builtin() -> &'static Self {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(|| View::of(real::Catalog::builtin()));
        &CATALOG
    }

    pub fn inferred(api: Api, settings: &OpenApi) -> Result<Self, Problem> {
        Ok(Self::of(&real::Catalog::inferred(api.real(), &settings.real())?))
    }

    pub fn services(&self) -> &[Service] {
        &self.services
    }

    pub fn service(&self, spelling: &str) -> Option<&Service> {
        let found = self.real.service(spelling)?;
        self.services.iter().find(|service| service.name == found.name)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.services.iter().flat_map(|service| &service.entries)
    }

    pub fn preset(&self, name: &str) -> Result<Vec<&Entry>, Problem> {
        let found = self.real.preset(name)?;
        Ok(self.entries().filter(|entry| found.iter().any(|it| it.kind == entry.kind)).collect())
    }
}

impl Service {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.real().names()
    }

    pub fn paths(&self) -> Vec<&str> {
        self.real().paths()
    }

    pub fn resource(&self, path: &str) -> Option<Resource> {
        View::of(&self.real().resource(path))
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let found = self.real().entry(path)?;
        self.entries.iter().find(|entry| entry.kind == found.kind)
    }

    fn real(&self) -> &real::Service {
        let (catalog, index) = &self.real;
        &catalog.services()[*index]
    }
}

impl Entry {
    pub fn proof(&self) -> Proof {
        self.real().proof()
    }

    pub fn builtin(&self) -> Option<&'static str> {
        self.real().builtin()
    }

    pub fn is_named(&self, spelling: &str) -> bool {
        self.real().is_named(spelling)
    }

    pub fn is_locally_named(&self, spelling: &str) -> bool {
        self.real().is_locally_named(spelling)
    }
}

impl From<&Entry> for Identity {
    fn from(entry: &Entry) -> Self {
        Self::from(&entry.real())
    }
}

impl Assumption {
    pub fn is_settled_by(&self, settings: &KindSettings) -> bool {
        self.is_answered_by(&settings.real())
    }
}
