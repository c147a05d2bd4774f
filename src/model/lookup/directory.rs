//! The kinds that a reference can name, and where each is served.

use super::identity::Identity;
use crate::naming;
use crate::stages::catalog::{Catalog, Entry};
use crate::stages::config::{Config, KindSettings};
use crate::stages::model::kind::Target;
use crate::stages::model::{DEFAULT_GROUP, Requested};

/// The crate's own kinds, and behind them the catalog's.
#[derive(Debug)]
pub struct Directory<'a> {
    /// What can be generated.
    pub catalog: &'a Catalog,
    config: &'a Config,
    requested: &'a [Requested<'a>],
}

impl<'a> Directory<'a> {
    /// The directory of a crate in which `requested` were asked for.
    pub fn new(catalog: &'a Catalog, config: &'a Config, requested: &'a [Requested<'a>]) -> Self {
        Self { catalog, config, requested }
    }

    /// The kind that `spelling` names for a referrer in the service `client`.
    pub fn resolve(&self, spelling: &str, client: &str) -> Option<Identity> {
        let folded = naming::folded(spelling);
        let catalog = self.catalog;
        let own = || self.own().filter(|own| own.kind.eq_ignore_ascii_case(&folded));
        let local = || {
            let near = || catalog.entries().filter(|e| e.client == client);
            let mut aliased = near().filter(|e| e.is_locally_named(spelling));
            let named = near().find(|e| e.is_named(spelling) || e.was_named(spelling));
            named.or_else(|| aliased.next().filter(|_| aliased.next().is_none()))
        };
        let listed = |entry: &Entry| self.preferred(entry.into());
        // A name that the catalog has taken since goes on meaning the crate's own kind.
        let is_free = |entry: &&Entry| !entry.came_later() || own().next().is_none();
        (own().find(|own| own.client == client).cloned())
            .or_else(|| local().filter(is_free).map(listed))
            .or_else(|| own().next().cloned())
            .or_else(|| catalog.entries().find(|entry| entry.is_named(spelling)).map(listed))
    }

    /// The kind that stands for the collection at `path`.
    pub fn at_path(&self, client: &str, path: &str) -> Option<Identity> {
        let own = self.own().find(|own| own.client == client && own.resource == path);
        let entry = || self.catalog.service(client)?.entry(path);
        entry().map(|entry| self.preferred(entry.into())).or_else(|| own.cloned())
    }

    /// Every name that [`Directory::resolve`] knows for a referrer in the service `client`.
    pub fn names(&self, client: &str) -> Vec<String> {
        let entries = || self.catalog.entries();
        let aliases = entries().filter(|e| e.client == client).filter_map(|e| e.alias.clone());
        let own = self.own().map(|own| own.kind.clone());
        own.chain(entries().map(|entry| entry.kind.clone())).chain(aliases).collect()
    }

    /// Whether the user asked for this kind.
    pub fn is_requested(&self, identity: &Identity) -> bool {
        self.own().any(|own| own == identity)
    }

    /// Whether it is one that nothing describes.
    pub fn is_custom(&self, identity: &Identity) -> bool {
        self.requested.iter().any(|own| own.identity == *identity && own.settings.is_custom())
    }

    /// Whether it is custom, or has its own statement of where it is read.
    pub fn is_described_by_user(&self, identity: &Identity) -> bool {
        let is_stated = |it: &KindSettings| it.is_custom() || it.operations.resource().is_some();
        self.requested.iter().any(|own| own.identity == *identity && is_stated(own.settings))
    }

    /// Its settings, if only they make a kind of a path that its document gives none for.
    pub fn rescued(&self, identity: &Identity) -> Option<&KindSettings> {
        let settings = self.requested.iter().find(|own| own.identity == *identity)?.settings;
        let service =
            self.catalog.service(&identity.client).filter(|_| settings.resource.is_some())?;
        service.skipped_at(&identity.resource, false).map(|_| settings)
    }

    /// Whether only the editions after the first find it in its document.
    pub fn is_of_a_later_edition(&self, identity: &Identity) -> bool {
        self.entry(identity).is_some_and(|entry| !entry.edition.is_first())
    }

    /// Whether the crate must serve a kind that one of its kinds refers to.
    pub fn is_generated(&self, identity: &Identity, wanted: bool) -> bool {
        if self.is_requested(identity) {
            return true;
        }
        let elsewhere = self.config.external.contains_key(&identity.kind);
        let in_orc = self.entry(identity).is_some_and(|entry| entry.orc);
        !elsewhere && (!in_orc || (wanted && self.config.package.with_dependencies))
    }

    /// How Kubernetes knows a kind, if the crate serves it or if it does not.
    pub fn target(&self, identity: &Identity, generated: bool) -> Target {
        let own = self.requested.iter().find(|requested| requested.identity == *identity);
        let listed = self.entry(identity).filter(|entry| entry.kind == identity.kind);
        let plural = own.and_then(|own| own.settings.plural.clone());
        let plural = plural.or_else(|| listed?.settings.plural.clone());
        let group = if generated {
            self.config.package.group.as_deref()
        } else {
            self.config.external.get(&identity.kind).map(|external| external.group.as_str())
        };
        Target {
            name: identity.kind.clone(),
            group: group.unwrap_or(DEFAULT_GROUP).to_owned(),
            plural: plural.unwrap_or_else(|| naming::plural(&identity.kind.to_lowercase())),
        }
    }

    fn own(&self) -> impl Iterator<Item = &Identity> {
        self.requested.iter().map(|requested| &requested.identity)
    }

    /// The crate's own kind for the same resource, if it has one under another name.
    fn preferred(&self, listed: Identity) -> Identity {
        if self.is_requested(&listed) {
            return listed;
        }
        self.own().find(|own| own.same_resource(&listed)).cloned().unwrap_or(listed)
    }
    fn entry(&self, identity: &Identity) -> Option<&Entry> {
        self.catalog.service(&identity.client)?.entry(&identity.resource)
    }
}
