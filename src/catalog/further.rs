//! Services that the built-in catalog lacks: those of custom kinds and of documents, and the one
//! behind client crates.

use super::facts::Facts;
use super::{Catalog, CommonFile, Conventions, Habits, Login, Provider, Service, corrections};
use crate::naming;
use crate::problem::Problem;
use crate::stages::config::{ClientCrate, KindSettings, ServiceSettings};

impl Catalog {
    /// The catalog of a crate whose kinds are called through Rust crates, the first of them
    /// `client`. It describes no resource.
    pub fn of_client_crates(client: &ClientCrate, api: Option<&str>) -> Result<Self, Problem> {
        let provider = match api {
            Some(name) => {
                Provider::named(name, Login::Client).map_err(|it| it.at(["crate", "api"]))
            }
            None => Ok(Provider::called(&client.name.replace('_', "-"), Login::Client)),
        }?;
        let mut defaults = corrections::<CommonFile>(super::COMMON).defaults;
        defaults.fields.retain(|field, _| ["id", "name", "description"].contains(&field.as_str()));
        let service = Service {
            project: provider.name.clone(),
            types: Vec::new(),
            conventions: Conventions::Inferred,
            ..Service::empty(&provider.slug)
        };
        Ok(Self { provider, defaults, services: [service].into() })
    }

    /// This catalog with `more` services, each in place of any that has its name.
    #[must_use]
    pub fn with(&self, more: Vec<Service>) -> Self {
        let kept = self.services.iter().filter(|ours| more.iter().all(|it| it.name != ours.name));
        let kept = Vec::from_iter(kept.cloned());
        Self { services: kept.into_iter().chain(more).collect(), ..self.clone() }
    }
}

impl Service {
    /// A service of Keystone's catalog that has no kinds.
    pub fn further(spelling: &str, settings: &ServiceSettings) -> Result<Self, Problem> {
        let known = Habits::find(spelling).filter(|(_, habits)| habits.project.is_some());
        let name = known.map_or(spelling, |(name, _)| name);
        let mut service = Self::empty(name);
        if let Some((_, habits)) = known {
            service.project = habits.project.clone().unwrap_or_default();
            service.aliases.clone_from(&habits.sdk);
            if !habits.types.is_empty() {
                service.types.clone_from(&habits.types);
            }
        }
        service.types = settings.types.clone().unwrap_or(service.types);
        service.version = (settings.version.as_deref())
            .or(known.and_then(|(_, habits)| habits.version.as_deref()))
            .unwrap_or_default()
            .to_owned();
        service.check(spelling)?;
        Ok(service)
    }

    /// What its resources usually look like.
    pub fn habits(&self) -> Option<&'static Habits> {
        Habits::all().get(&self.name).filter(|_| !self.types.is_empty())
    }

    /// Whether release 0.1 knew only its habits, so that a crate may describe it by itself.
    pub fn came_later(&self) -> bool {
        self.habits().is_some_and(|habits| habits.project.is_some())
    }

    /// What its habits make of a custom kind whose collection is at `path`.
    pub fn usual_settings(&self, path: &str) -> KindSettings {
        let Some(habits) = self.habits() else { return KindSettings::default() };
        let own = habits.resources.get(&self.relative(path)).cloned().unwrap_or_default();
        own.over(&KindSettings { api: habits.api.clone(), ..KindSettings::default() })
    }

    /// Whether `version` is a spelling of its major version, as `v2` is of `v2.1`.
    pub fn has_major_version(&self, version: &str) -> bool {
        self.version.split('.').next() == version.split('.').next()
    }

    pub(super) fn empty(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            project: name.to_owned(),
            aliases: Vec::new(),
            types: vec![name.to_owned()],
            version: String::new(),
            conventions: Conventions::OpenStack,
            defaults: KindSettings::default(),
            entries: Vec::new(),
            facts: Facts::Read(Vec::new()),
        }
    }

    /// Its names go into comments, metrics and headers.
    fn check(&self, key: &str) -> Result<(), Problem> {
        let is_type = |text: &&String| {
            text.len() <= 64
                && text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if let Some(odd) = [&self.name].into_iter().chain(&self.types).find(|it| !is_type(it)) {
            return Err(Problem::new(format!("`{}` is no service's type", odd.escape_debug()))
                .help("give it as `openstack catalog list` shows it, like `key-manager`"));
        }
        if self.types.is_empty() {
            return Err(Problem::new("the service has no type").at(["services", key, "types"]));
        }
        if !self.version.is_empty() && !naming::is_version(&self.version) {
            return Err(Problem::new(format!("`{}` is no version", self.version.escape_debug()))
                .help("write it as paths have it, like `v1` or `v2.0`, or `\"\"` for none")
                .at(["services", key, "version"]));
        }
        Ok(())
    }
}
