//! A resource that an export has come across.

use std::collections::BTreeMap;

use serde_json::Value;

use super::draft::Draft;
use super::names;
use super::table::top;
use crate::adapter::{Controller, Remote};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::Result;
use crate::field_path::FieldPath;
use crate::kind::KindName;

/// A resource that is exported, or that an exported one may refer to.
pub(super) struct Found {
    pub kind: KindName,
    pub id: String,
    /// What people call it. It may be empty.
    pub label: String,
    pub place: Place,
    pub status: Value,
    /// Without one it is not adopted, and is imported if anything refers to it.
    pub draft: Option<Draft>,
    /// Whether its reply names another project than the credentials', if it names any.
    pub is_others: Option<bool>,
    /// It is the project's own, so what is below it is too.
    pub is_ours: bool,
}

/// The parents under which a resource is listed.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// What fills its path.
    pub parents: BTreeMap<String, String>,
    /// Its ancestors, as places among the found resources.
    pub lineage: BTreeMap<KindName, usize>,
}

impl Found {
    pub fn of(
        controller: &Controller,
        cx: &Context,
        remote: &dyn Remote,
        place: Place,
    ) -> Result<Self> {
        let status = remote.status()?;
        let name = controller
            .export
            .and_then(|it| FieldPath::new(it.name?).get(&status));
        let found = Self::named(controller.kind, &remote.id(), name.and_then(Value::as_str));
        Ok(Self {
            is_others: cx
                .owner()
                .zip(project(controller, cx))
                .map(|(owner, ours)| owner != ours),
            place,
            status,
            ..found
        })
    }

    pub fn named(kind: KindName, id: &str, name: Option<&str>) -> Self {
        let label = name.or(Some(id).filter(|id| names::is_readable(id)));
        Self {
            kind,
            id: id.to_owned(),
            label: label.unwrap_or_default().to_owned(),
            place: Place::default(),
            status: Value::Null,
            draft: None,
            is_others: None,
            is_ours: false,
        }
    }

    /// What the reference `dependency` holds if it stands for this resource.
    pub fn value_for(&self, dependency: &Dependency) -> Option<&str> {
        match dependency.status_field {
            Some(field) => FieldPath::new(field).get(&self.status)?.as_str(),
            None => Some(&self.id),
        }
    }

    /// Takes a top-level field out of its draft, and says why.
    pub fn drop_field(&mut self, path: &str, why: &str) {
        if let Some(draft) = &mut self.draft {
            FieldPath::new(top(path)).remove(&mut draft.resource);
            draft.note(format!("{} is not stated: {why}", top(path)));
        }
    }
}

/// The project to which the kind's exported resources belong, if they belong to any.
pub(super) fn project(controller: &Controller, cx: &Context) -> Option<String> {
    let is_cloud_wide = controller.export.is_some_and(|it| it.is_cloud_wide);
    cx.scope().project.filter(|_| !is_cloud_wide)
}
