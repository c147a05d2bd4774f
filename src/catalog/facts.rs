//! A service's resources as its description has them, uncorrected.

use std::sync::{Arc, OnceLock};

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::inferred::Surveyed;
use crate::stages::api::Resource;

static FACTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/catalog/facts");

#[derive(Debug, Clone)]
pub enum Facts {
    /// Those of a user's document.
    Surveyed(Arc<Surveyed>),
    /// Those that a program has read from one.
    Read(Vec<Resource>),
    /// Those of a built-in service. A run needs few of them, so each stays JSON until it is asked for.
    Embedded { service: String, by_path: OnceLock<Vec<(&'static str, &'static RawValue)>> },
}

impl Facts {
    /// Those of a built-in service, which has none if only its corrections describe it.
    pub fn embedded(service: &str) -> Self {
        if !FACTS.contains(format!("{service}.json")) {
            return Self::Read(Vec::new());
        }
        Self::Embedded { service: service.to_owned(), by_path: OnceLock::new() }
    }

    /// The paths of the resources' collections.
    pub fn paths(&self) -> Vec<&str> {
        match self {
            Self::Surveyed(surveyed) => surveyed.paths().iter().map(String::as_str).collect(),
            Self::Read(resources) => resources.iter().map(|it| it.path.as_str()).collect(),
            Self::Embedded { service, by_path } => {
                by_path.get_or_init(|| split(service)).iter().map(|(path, _)| *path).collect()
            }
        }
    }

    /// The resource whose collection is at `path`, unless it has yet to be described.
    pub fn resource(&self, path: &str) -> Option<Resource> {
        match self {
            Self::Surveyed(_) => None,
            Self::Read(resources) => resources.iter().find(|it| it.path == path).cloned(),
            Self::Embedded { service, by_path } => {
                let mut all = by_path.get_or_init(|| split(service)).iter();
                all.find(|(at, _)| *at == path).map(|(_, json)| parse(service, json.get()))
            }
        }
    }
}

fn split(service: &str) -> Vec<(&'static str, &'static RawValue)> {
    #[derive(Deserialize)]
    struct File<'a> {
        #[serde(borrow)]
        resources: Vec<&'a RawValue>,
    }
    #[derive(Deserialize)]
    struct Head<'a> {
        path: &'a str,
    }

    let text = FACTS.get_file(format!("{service}.json")).and_then(|file| file.contents_utf8());
    let File { resources } = parse(service, text.unwrap_or_default());
    resources.into_iter().map(|json| (parse::<Head>(service, json.get()).path, json)).collect()
}

/// The tests read every resource, so a failure is a broken build.
fn parse<T: Deserialize<'static>>(service: &str, json: &'static str) -> T {
    serde_json::from_str(json)
        .unwrap_or_else(|error| panic!("built-in facts of {service}: {error}"))
}

#[cfg(test)]
mod tests {
    use crate::stages::catalog::Catalog;

    #[test]
    fn every_embedded_resource_can_be_read() {
        for service in Catalog::builtin().services() {
            let paths = service.paths();
            let has_file = super::FACTS.contains(format!("{}.json", service.name));
            assert_eq!(!paths.is_empty(), has_file, "{}", service.name);
            assert!(!service.entries.is_empty(), "{} has no kind", service.name);
            for path in paths {
                assert_eq!(service.resource(path).unwrap().path, path);
            }
        }
    }
}
