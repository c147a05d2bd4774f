//! The kinds of a document, each described only when it is asked for.

use super::{Draft, Topic, from_the_version, names};
use crate::problem::Problem;
use crate::stages::api::Resource;
use crate::stages::api::openapi::{Found, Outline, Skipped, Survey};
use crate::stages::catalog::{Endpoint, Entry};
use crate::stages::config::KindSettings;

#[derive(Debug)]
pub struct Surveyed {
    survey: Survey,
    endpoint: Endpoint,
    key_header: Option<String>,
    /// For a service of Keystone's catalog, what the document's paths start with.
    base: Option<String>,
    /// The path of each outline, as the service has it.
    paths: Vec<String>,
}

impl Surveyed {
    pub(super) fn new(
        survey: Survey,
        endpoint: Endpoint,
        key_header: Option<String>,
        base: Option<String>,
    ) -> Self {
        let mut surveyed = Self { survey, endpoint, key_header, base, paths: Vec::new() };
        surveyed.paths =
            surveyed.survey.outlines.iter().map(|it| surveyed.rebased(&it.path)).collect();
        let mut skipped = std::mem::take(&mut surveyed.survey.skipped);
        skipped.iter_mut().for_each(|it| it.outline.path = surveyed.rebased(&it.outline.path));
        surveyed.survey.skipped = skipped;
        surveyed
    }

    /// Keeps the resources whose paths are `wanted`.
    pub(super) fn only(mut self, wanted: impl Fn(&String) -> bool) -> Self {
        let mut paths = self.paths.iter();
        self.survey.outlines.retain(|_| paths.next().is_some_and(&wanted));
        self.paths.retain(wanted);
        self
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn is_singleton(&self, path: &str) -> bool {
        self.outline(path).is_some_and(|it| it.id_parameter.is_none())
    }

    fn outline(&self, path: &str) -> Option<&Outline> {
        Some(&self.survey.outlines[self.paths.iter().position(|it| it == path)?])
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.survey.skipped
    }

    /// An entry for each resource, with its names and no settings yet.
    pub(super) fn entries(&self, client: &str) -> Vec<Entry> {
        let outlines = &self.survey.outlines;
        let entry = |((outline, path), names): ((&Outline, &String), names::Names)| Entry {
            alias: names.alias,
            former: names.former,
            edition: self.survey.edition_of(outline),
            ..Entry::inferred(names.kind, client, path)
        };
        outlines.iter().zip(&self.paths).zip(names::of(&self.survey)).map(entry).collect()
    }

    /// The resource at the path of `entry`, and that entry with its settings. The `user`'s settings
    /// may name further calls, which makes a resource even of a path that has none.
    pub fn describe(
        &self,
        entry: &Entry,
        user: &KindSettings,
    ) -> Result<Option<(Resource, Entry)>, Problem> {
        let known = self.outline(&entry.resource);
        let rescued = if known.is_none() { self.rescued(entry, user)? } else { None };
        let known = known.or(rescued.as_ref());
        let Some(outline) = self.survey.restated(known, &entry.resource, &user.operations) else {
            return Ok(None);
        };
        let mut resource = Resource::default();
        let calls = match self.survey.describe(&outline)? {
            Found::Plain(plain) => {
                resource = *plain;
                let paths = [&mut resource.path, &mut resource.item_path];
                paths
                    .into_iter()
                    .chain(&mut resource.list_path)
                    .for_each(|it| *it = self.rebased(it));
                None
            }
            Found::Shaped(mut calls) => {
                calls.iter_mut().for_each(|call| call.path = self.rebased(&call.path));
                Some(*calls)
            }
        };
        let edition = self.survey.edition_of(&outline);
        let mut draft =
            Draft::new(&mut resource, &self.endpoint, self.key_header.as_ref(), edition, user);
        match calls {
            Some(mut calls) => {
                draft.api_version(&mut calls, &self.survey.api.version);
                draft.shape(&Outline { path: entry.resource.clone(), ..outline }, calls);
            }
            None => draft.plain(),
        }
        let (settings, mut assumptions) = draft.finish(&self.paths);
        let is_unsendable = |topic: &Topic| {
            self.base.is_some()
                && matches!(topic, Topic::Header(_) | Topic::Query(_) | Topic::Key(_))
        };
        for assumption in assumptions.iter_mut().filter(|it| is_unsendable(&it.topic)) {
            assumption.topic = Topic::Unsendable;
            assumption.text += ", which is not sent to a service of Keystone's catalog";
        }
        Ok(Some((
            resource,
            Entry { settings, assumptions: Some(assumptions), edition, ..entry.clone() },
        )))
    }

    /// The calls at the skipped path that the `user` names as a kind's resource.
    fn rescued(&self, entry: &Entry, user: &KindSettings) -> Result<Option<Outline>, Problem> {
        let path = entry.resource.as_str();
        // To release 0.1, such a kind has only what its settings state.
        let stands_alone = user.resource.is_none()
            || self.is_as_first_released() && user.operations.resource() == Some(path);
        let skipped = self.skipped().iter().find(|it| it.outline.path == path);
        let Some(skipped) = skipped.filter(|_| !stands_alone) else { return Ok(None) };
        skipped.rescued(&user.operations).map(Some).ok_or_else(|| {
            Problem::new(format!("`{}` gives no kind: {}", path.escape_debug(), skipped.reason()))
                .help(skipped.help(&entry.kind))
                .at(["kinds", &entry.kind, "resource"])
        })
    }

    /// Whether settings that release 0.1 took may be meant for it.
    pub fn is_as_first_released(&self) -> bool {
        self.survey.edition.is_first() || self.base.is_some()
    }

    fn rebased(&self, path: &str) -> String {
        let rebased =
            self.base.as_ref().and_then(|base| from_the_version(&format!("{base}{path}")));
        rebased.unwrap_or_else(|| path.to_owned())
    }
}
