//! What can be generated: the built-in OpenStack APIs, as distilled facts and our corrections to
//! them, or else the resources of a user's own document.

mod code;
mod described;
mod facts;
mod further;
mod habits;
mod inferred;
mod provider;
pub mod sdk;
#[cfg(test)]
mod tests;
mod verified;

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use code::Code;
pub use habits::Habits;
pub use inferred::Assumption;
pub use provider::{Conventions, Endpoint, Login, Provider};
pub use verified::Proof;

use self::facts::Facts;
use crate::problem::Problem;
use crate::stages::api::Resource;
use crate::stages::config::{DependencySpec, Edition, KindSettings};
use crate::{naming, parallel};

static CORRECTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/catalog/corrections");

static BUILTIN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/catalog/builtin");
static SIMULATED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/catalog/simulated");

/// The kinds of release 0.1, one a line.
const FIRST_KINDS: &str = include_str!("../../catalog/first-kinds.txt");

/// The corrections that hold for every service.
const COMMON: &str = "common.toml";

/// Every service and kind of one API.
#[derive(Debug, Clone)]
pub struct Catalog {
    /// The API as a whole.
    pub provider: Provider,
    /// Settings for every resource of every service.
    pub defaults: KindSettings,
    /// The services, by name.
    pub services: Arc<[Service]>,
}

/// One OpenStack service, or all of a user's document.
#[derive(Debug, Clone)]
pub struct Service {
    /// Its name as a client: `load-balancer`.
    pub name: String,
    /// The project that implements it: `Octavia`.
    pub project: String,
    /// Other names for it.
    pub aliases: Vec<String>,
    /// The types under which Keystone's catalog may list it.
    pub types: Vec<String>,
    /// The path segment of its major version. Empty if its paths have none.
    pub version: String,
    /// What describes its resources.
    pub conventions: Conventions,
    /// Settings for each of its resources.
    pub defaults: KindSettings,
    /// Its kinds.
    pub entries: Vec<Entry>,
    facts: Facts,
}

/// A resource that has a kind's name and corrections.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The kind's name, unique across services.
    pub kind: String,
    /// What the kind is called inside its own service, if that name is another service's.
    pub alias: Option<String>,
    /// Its name in a document's first edition, if that is another.
    pub former: Option<String>,
    /// The service's name.
    pub client: String,
    /// The collection's path.
    pub resource: String,
    /// Whether Go ORC serves this kind too.
    pub orc: bool,
    /// Its corrections.
    pub settings: KindSettings,
    /// The further dependencies that a preset gives it.
    pub in_presets: PresetDependencies,
    /// What its settings take for granted, if they were inferred from a user's document.
    pub assumptions: Option<Vec<Assumption>>,
    /// The conventions by which they were inferred.
    pub edition: Edition,
}

/// Dependencies that a preset writes into `orc.toml`, as far as it or Go ORC has their kinds.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PresetDependencies {
    /// For `optional-dependencies`.
    pub optional: Vec<DependencySpec>,
    /// For `import-dependencies`.
    pub import: Vec<DependencySpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CommonFile {
    defaults: KindSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServiceFile {
    service: ServiceTable,
    #[serde(default)]
    defaults: KindSettings,
    #[serde(default)]
    kinds: IndexMap<String, KindSettings>,
    #[serde(default)]
    presets: IndexMap<String, PresetDependencies>,
}

/// A file in a service's folder, with the kinds of one topic.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicFile {
    kinds: IndexMap<String, KindSettings>,
    #[serde(default)]
    presets: IndexMap<String, PresetDependencies>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ServiceTable {
    project: String,
    #[serde(default)]
    aliases: Vec<String>,
    types: Vec<String>,
    version: String,
    #[serde(default)]
    orc_kinds: Vec<String>,
    #[serde(default)]
    local_names: IndexMap<String, String>,
}

impl Catalog {
    /// The catalog that is compiled in.
    pub fn builtin() -> &'static Self {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
            let files = CORRECTIONS.files().filter_map(|file| file.path().to_str());
            let services = files.filter(|name| *name != COMMON);
            let mut names: Vec<_> =
                services.filter_map(|name| name.strip_suffix(".toml")).collect();
            names.sort_unstable();
            Catalog {
                provider: Provider::openstack(),
                defaults: corrections::<CommonFile>(COMMON).defaults,
                services: parallel::map(&names, |name| Service::load(name)).into(),
            }
        });
        &CATALOG
    }

    /// The services, by name.
    pub fn services(&self) -> &[Service] {
        &self.services
    }

    /// The service that `spelling` names, in any case and with any separators.
    pub fn service(&self, spelling: &str) -> Option<&Service> {
        self.services.iter().find(|service| service.is_named(spelling))
    }

    /// Whether a user's document describes the service `client`.
    pub fn is_inferred(&self, client: &str) -> bool {
        self.service(client).is_some_and(|service| service.conventions.are_inferred())
    }

    /// Every kind.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.services.iter().flat_map(|service| &service.entries)
    }

    /// The kinds of a preset: `all`, `orc`, or a service's name.
    pub fn preset(&self, name: &str) -> Result<Vec<&Entry>, Problem> {
        match (naming::folded(name).as_str(), self.service(name)) {
            ("all", _) => Ok(self.entries().collect()),
            ("orc", _) => Ok(self.entries().filter(|entry| entry.orc).collect()),
            (_, Some(service)) => Ok(service.entries.iter().collect()),
            (_, None) => {
                let services = self.services.iter().map(|service| service.project.to_lowercase());
                let known = services.chain(["all".to_owned(), "orc".to_owned()]);
                Err(Problem::new(format!("unknown preset `{name}`")).suggest(name, known))
            }
        }
    }
}

impl Service {
    /// A path as settings and descriptions write it, from the versioned root.
    pub fn relative(&self, path: &str) -> String {
        let path = path.trim_start_matches('/');
        let below = path.strip_prefix(&self.version).and_then(|it| it.strip_prefix('/'));
        below.unwrap_or(path).to_owned()
    }

    /// A path from the versioned root, as descriptions write it.
    pub fn absolute(&self, path: &str) -> String {
        // Manila's description leaves its version out.
        let first = self.entries.first().map(|entry| entry.resource.trim_start_matches('/'));
        if self.version.is_empty() || first.is_some_and(|path| !path.starts_with(&self.version)) {
            format!("/{path}")
        } else {
            format!("/{}/{path}", self.version)
        }
    }

    fn load(name: &str) -> Self {
        let ServiceFile { mut service, defaults, mut kinds, mut presets } =
            corrections(&format!("{name}.toml"));
        let topics = CORRECTIONS.get_dir(name).into_iter().flat_map(Dir::files);
        for path in topics.filter_map(|file| file.path().to_str()) {
            let topic: TopicFile = corrections(path);
            kinds.extend(topic.kinds);
            presets.extend(topic.presets);
        }
        let entries = kinds.into_iter().map(|(kind, settings)| Entry {
            alias: service.local_names.swap_remove(&kind),
            former: None,
            client: name.to_owned(),
            resource: (settings.resource.as_deref().or(settings.operations.resource()))
                .unwrap_or_else(|| panic!("built-in kind {kind} has no resource, read or list"))
                .to_owned(),
            orc: service.orc_kinds.contains(&kind),
            in_presets: presets.swap_remove(&kind).unwrap_or_default(),
            assumptions: None,
            edition: Edition::First,
            kind,
            settings,
        });
        Self {
            name: name.to_owned(),
            entries: entries.collect(),
            project: service.project,
            aliases: service.aliases,
            types: service.types,
            version: service.version,
            conventions: Conventions::OpenStack,
            defaults,
            facts: Facts::embedded(name),
        }
    }

    /// Every name that it goes by.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let others = self.aliases.iter().chain(&self.types);
        [&self.name, &self.project].into_iter().chain(others).map(String::as_str)
    }

    /// Whether `spelling` is one of those, in any case and with any separators.
    pub fn is_named(&self, spelling: &str) -> bool {
        self.names().any(|name| naming::fold_alike(name, spelling))
    }

    /// The paths of the collections that its description has.
    pub fn paths(&self) -> Vec<&str> {
        self.facts.paths()
    }

    /// The resource at one of those paths, uncorrected.
    pub fn resource(&self, path: &str) -> Option<Resource> {
        self.facts.resource(path)
    }

    /// The kind that stands for the resource at `path`.
    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let at = |spelt: fn(&str) -> &str| {
            self.entries.iter().find(|it| naming::is_same_path(spelt(&it.resource), spelt(path)))
        };
        let exact = self.entries.iter().find(|it| it.resource == path);
        // The items of `/toys.json` are below `/toys`.
        exact.or_else(|| at(|path| path)).or_else(|| at(naming::without_format))
    }
}

impl Entry {
    /// How far it is proved to work.
    pub fn proof(&self) -> Proof {
        if self.assumptions.is_some() { Proof::Untested } else { Proof::of(&self.kind) }
    }

    /// Whether the built-in catalog gained it after release 0.1. A crate may have described the
    /// same resource by itself before that, and must keep the kind that it had.
    pub fn came_later(&self) -> bool {
        self.assumptions.is_none() && !FIRST_KINDS.lines().any(|kind| kind == self.kind)
    }

    /// Whether its settings name no resource, so that its stated operations are all that it has.
    pub fn stands_alone(&self) -> bool {
        self.assumptions.is_none() && self.settings.resource.is_none()
    }

    /// The Rust that only this kind needs.
    pub fn builtin(&self) -> Option<&'static str> {
        self.file_in(&BUILTIN)
    }

    /// The Rust that only this kind's simulation needs.
    pub fn simulated(&self) -> Option<&'static str> {
        self.file_in(&SIMULATED)
    }

    fn file_in(&self, folder: &Dir<'static>) -> Option<&'static str> {
        let file = folder.get_file(format!("{}.rs", naming::snake(&self.kind)));
        file.filter(|_| self.assumptions.is_none())?.contents_utf8()
    }

    /// That Rust, with what it says of the settings that it can bear.
    pub fn code(&self) -> Option<Code> {
        self.builtin().map(Code::new)
    }

    /// Whether `spelling` is this kind's name, in any case and with any separators.
    pub fn is_named(&self, spelling: &str) -> bool {
        naming::is_spelling_of(spelling, &self.kind)
    }

    /// Whether `spelling` is its name in a document's first edition.
    pub fn was_named(&self, spelling: &str) -> bool {
        self.former.as_ref().is_some_and(|former| naming::is_spelling_of(spelling, former))
    }

    /// Whether `spelling` names this kind inside its own service.
    pub fn is_locally_named(&self, spelling: &str) -> bool {
        let is_alias = |alias: &String| naming::is_spelling_of(spelling, alias);
        self.is_named(spelling)
            || self.was_named(spelling)
            || self.alias.as_ref().is_some_and(is_alias)
    }
}

/// Parses an embedded file. The tests load every one, so a failure is a broken build.
fn corrections<T: DeserializeOwned>(name: &str) -> T {
    let text = CORRECTIONS.get_file(name).and_then(|file| file.contents_utf8());
    toml::from_str(text.unwrap_or_default())
        .unwrap_or_else(|error| panic!("built-in corrections {name}: {error}"))
}
