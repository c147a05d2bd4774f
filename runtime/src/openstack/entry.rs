//! One cloud's entry in `clouds.yaml`, with each setting looked up where openstacksdk looks.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::yaml::{self, Map, Node};
use crate::cloud::{CloudError, Credentials};

pub(super) const CLOUDS_KEY: &str = "clouds.yaml";
/// Holds what people keep out of `clouds.yaml`, and is laid over it.
const SECURE_KEY: &str = "secure.yaml";

pub(super) type Result<T> = std::result::Result<T, CloudError>;

#[derive(Default)]
pub(super) struct Entry {
    /// The settings beside `auth`.
    pub top: Section,
    pub auth: Section,
    pub region: Option<String>,
}

/// Settings by their names, with `_` for each `-`.
#[derive(Default)]
pub(super) struct Section(BTreeMap<String, Node>);

/// The entry of the cloud that `credentials` names. Other clouds' entries are not looked at.
pub(super) fn find(credentials: &Credentials) -> Result<Entry> {
    let Credentials { data, cloud_name } = credentials;
    if !data.contains_key(CLOUDS_KEY) {
        let keys = listed(data.keys().map(String::as_str));
        return Err(CloudError::not_sent(format!(
            "the Secret has no key {CLOUDS_KEY} (it has: {keys})"
        )));
    }
    let (clouds, secure) = (
        clouds(credentials, CLOUDS_KEY)?,
        clouds(credentials, SECURE_KEY)?,
    );
    let layers = [&clouds, &secure].map(|file| file.get(cloud_name.as_str()));
    if layers.iter().all(Option::is_none) {
        let names = listed(clouds.keys().map(|name| &**name));
        return Err(CloudError::not_sent(format!(
            "{CLOUDS_KEY} has no cloud {cloud_name:?} (it has: {names})"
        )));
    }
    Entry::new(layers.into_iter().flatten()).map_err(|error| in_cloud(error, cloud_name))
}

/// The cloud that `credentials` names, or else the only one, or else the one called `openstack`.
pub(super) fn usual_name(credentials: &Credentials) -> String {
    let clouds = clouds(credentials, CLOUDS_KEY).unwrap_or_default();
    match Vec::from_iter(clouds.keys())[..] {
        _ if !credentials.cloud_name.is_empty() => credentials.cloud_name.clone(),
        [only] => only.to_string(),
        _ => "openstack".to_owned(),
    }
}

pub(super) fn in_cloud(error: CloudError, name: &str) -> CloudError {
    error.context(format!("cloud {name:?} in {CLOUDS_KEY}"))
}

fn clouds(credentials: &Credentials, key: &str) -> Result<Map> {
    let failed = |why: &str| CloudError::not_sent(format!("{key} {why}"));
    let bytes = credentials.data.get(key).map_or(&[][..], Vec::as_slice);
    let file = yaml::parse(bytes).map_err(|why| failed(&why))?;
    match (&file, file.as_map().and_then(|file| file.get("clouds"))) {
        (_, Some(Node::Map(clouds))) => Ok(Map::clone(clouds)),
        (Node::Null, _) => Ok(Map::new()),
        (Node::Map(_), None | Some(Node::Null)) if key == SECURE_KEY => Ok(Map::new()),
        _ => Err(failed(
            "has no clouds: expected YAML with settings under clouds.<name>; check the indentation",
        )),
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(", ")
    }
}

impl Entry {
    fn new<'a>(layers: impl Iterator<Item = &'a Node>) -> Result<Self> {
        let mut entry = Self::default();
        for layer in layers {
            entry.add("the entry", layer)?;
        }
        entry.choose_region()?;
        Ok(entry)
    }

    /// Lays `settings` over those so far.
    fn add(&mut self, name: &str, settings: &Node) -> Result<()> {
        self.top.add(name, settings)?;
        let auth = self.top.0.remove("auth");
        self.auth.add("auth", &auth.unwrap_or(Node::Null))
    }

    /// Takes `region_name`, or else the first of `regions`, and the `values` that it has there.
    fn choose_region(&mut self) -> Result<()> {
        // An old way to list regions.
        self.region = match self.top.0.get("region_name") {
            Some(Node::List(names)) => text("region_name", names.first())?,
            name => text("region_name", name)?
                .and_then(|names| Some(names.split(',').next()?.trim().to_owned())),
        };
        let regions = match self.top.0.remove("regions") {
            Some(Node::List(regions)) => regions,
            None | Some(Node::Null) => return Ok(()),
            Some(_) if self.region.is_some() => return Ok(()),
            Some(_) => return Err(CloudError::not_sent("regions must be a list")),
        };
        for region in regions.iter() {
            let (name, values) = match region {
                Node::Map(fields) => (fields.get("name"), fields.get("values")),
                name => (Some(name), None),
            };
            let nameless = || CloudError::not_sent("an item of regions has no name");
            let name = text("a name in regions", name)?.ok_or_else(nameless)?;
            if *self.region.get_or_insert_with(|| name.clone()) == name {
                return self.add("a region's values", values.unwrap_or(&Node::Null));
            }
        }
        Ok(())
    }

    /// A setting of the login. It belongs under `auth`, but may stand beside it.
    pub(super) fn login(&self, key: &str) -> Result<Option<String>> {
        // For projects and domains, openstacksdk lets the outer one win.
        let prefixes = ["project_", "tenant_", "domain_", "user_domain_"];
        let (first, second) = match prefixes.iter().any(|prefix| key.starts_with(prefix)) {
            true => (&self.top, &self.auth),
            false => (&self.auth, &self.top),
        };
        first
            .text(key)?
            .map_or_else(|| second.text(key), |it| Ok(Some(it)))
    }

    /// The first of `keys` that is set.
    pub(super) fn login_any(&self, keys: &[&str]) -> Result<Option<String>> {
        let mut values = keys.iter().filter_map(|key| self.login(key).transpose());
        values.next().transpose()
    }
}

impl Section {
    fn add(&mut self, name: &str, settings: &Node) -> Result<()> {
        let settings = match settings {
            Node::Map(settings) => settings,
            Node::Null => return Ok(()),
            other => {
                let place = match other {
                    Node::Text(_, line) => format!(" at line {line}"),
                    _ => String::new(),
                };
                return Err(CloudError::not_sent(format!(
                    "{name} is invalid{place}: expected settings, each as `key: value`"
                )));
            }
        };
        // In this order a key with `_` replaces the same with `-`.
        let renamed = |(key, value): (&Rc<str>, &Node)| (key.replace('-', "_"), value.clone());
        self.0.extend(settings.iter().map(renamed));
        Ok(())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn text(&self, key: &str) -> Result<Option<String>> {
        text(key, self.0.get(key))
    }
}

/// An empty value counts as absent.
fn text(name: &str, node: Option<&Node>) -> Result<Option<String>> {
    match node {
        None | Some(Node::Null) => Ok(None),
        Some(Node::Text(text, _)) => Ok(Some(text.to_string()).filter(|text| !text.is_empty())),
        Some(_) => Err(CloudError::not_sent(format!(
            "{name} must be a single value: quote it if it starts with [, {{ or !"
        ))),
    }
}
