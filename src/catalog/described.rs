//! A resource and its corrections, as the model takes them.

use std::borrow::Cow;

use super::{Entry, Facts, Service};
use crate::naming;
use crate::problem::Problem;
use crate::stages::api::Resource;
use crate::stages::api::openapi::Skipped;
use crate::stages::config::KindSettings;

impl Service {
    /// The entry and the resource at `path`, as far as there are any. Those of a document are worked
    /// out now, with the calls that the `user`'s settings for `kind` name.
    ///
    /// # Errors
    ///
    /// The resource needs a part of its document that cannot be read.
    pub fn describe(
        &self,
        kind: &str,
        path: &str,
        user: &KindSettings,
    ) -> Result<(Option<Cow<'_, Entry>>, Option<Resource>), Problem> {
        let entry = self.entry(path).map(Cow::Borrowed);
        let Facts::Surveyed(surveyed) = &self.facts else {
            return Ok((entry, self.resource(path)));
        };
        let unlisted = || Cow::Owned(Entry::inferred(kind.to_owned(), &self.name, path));
        let (resource, entry) = surveyed.describe(&entry.unwrap_or_else(unlisted), user)?.unzip();
        Ok((entry.map(Cow::Owned), resource))
    }

    /// The resource that the skipped `path` would belong to. A crate of release 0.1 may mean another
    /// by it, if it `ends_another` one's path.
    pub fn skipped_at(&self, path: &str, ends_another: bool) -> Option<&str> {
        let Facts::Surveyed(surveyed) = &self.facts else { return None };
        if self.entry(path).is_some() || ends_another && surveyed.is_as_first_released() {
            return None;
        }
        let all = || surveyed.skipped().iter();
        let found = (all().find(|it| it.outline.path == path))
            .or_else(|| all().find(|it| naming::is_same_path(&it.outline.path, path)))
            .or_else(|| all().find(|it| naming::is_same_path(&it.path, path)));
        found.map(|it| it.outline.path.as_str())
    }

    /// Whether its document has only one resource at `path`, with no ID of its own.
    pub fn is_singleton(&self, path: &str) -> bool {
        matches!(&self.facts, Facts::Surveyed(surveyed) if surveyed.is_singleton(path))
    }

    /// The paths of its document that belong to no resource.
    pub fn skipped(&self) -> &[Skipped] {
        match &self.facts {
            Facts::Surveyed(surveyed) => surveyed.skipped(),
            Facts::Read(_) | Facts::Embedded { .. } => &[],
        }
    }
}
