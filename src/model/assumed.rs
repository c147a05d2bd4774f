//! What the model takes a custom kind to be, before examples add to its settings.

use super::Identity;
use super::lower::slots;
use super::resource::{Subject, custom};
use crate::field_path::FieldPath;
use crate::problem::Problem;
use crate::secret_names::plainly_names_a_secret;
use crate::stages::api::Resource;
use crate::stages::catalog::Catalog;
use crate::stages::config::{FieldSettings, KindSettings};

/// A custom kind's resource, and its settings over those of its service.
#[derive(Debug)]
pub struct Assumed<'a>(Subject<'a>);

/// That of the kind with these `settings`.
pub fn assumed<'a>(
    catalog: &'a Catalog,
    identity: &'a Identity,
    settings: &'a KindSettings,
) -> Result<Assumed<'a>, Problem> {
    Subject::new(catalog, identity, settings).map(Assumed)
}

impl Assumed<'_> {
    pub fn resource(&self) -> &Resource {
        &self.0.resource
    }

    pub fn settings(&self) -> &KindSettings {
        &self.0.settings
    }

    /// The settings that a field at `path` would have.
    pub fn field(&self, path: &str) -> &FieldSettings {
        self.0.field(path)
    }

    /// The field that falls back to the object's name.
    pub fn name_field(&self) -> &str {
        self.0.name_field()
    }

    /// Whether its service puts an envelope around every resource.
    pub fn is_known_to_wrap(&self) -> bool {
        self.0.service.habits().is_some() && self.resource().envelope.is_some()
    }

    /// Whether what is known of its service already drops or declares the field at `path`.
    pub fn is_settled(&self, path: &str) -> bool {
        let known = self.0.service.usual_settings(&self.0.identity.resource);
        self.field(path).drop == Some(true)
            || known.fields.get(path).is_some_and(|it| it.ty.is_some())
    }

    /// Whether a text at `path` would be a secret.
    pub fn is_secret(&self, path: &str) -> bool {
        self.field(path).secret.unwrap_or_else(|| plainly_names_a_secret(path))
    }

    /// Whether a field at `path` would hold IDs, going by its name and the dependencies.
    pub fn holds_ids(&self, path: &str) -> bool {
        slots::stem(FieldPath::new(path).last()).1 || self.is_named_by_a_dependency(path)
    }

    /// Whether a dependency would be bound to a field at `path`.
    pub fn is_named_by_a_dependency(&self, path: &str) -> bool {
        self.0.user.dependencies().any(|spec| match &spec.field {
            Some(field) => FieldPath::new(field).unmarked() == path,
            None => custom::is_named_after(path, &spec.kind),
        })
    }
}
