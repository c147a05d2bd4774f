//! Fields that name other objects.

use serde_json::Value;

use crate::field_path::FieldPath;
use crate::kind::KindName;
use crate::sourced::Sourced;

/// A field of a spec that names objects of another kind in the same namespace.
///
/// The runtime reads the names itself, in order to watch, resolve and guard those objects before it
/// calls the actuator. The path is dotted, and `[]` stands for each item of a list:
/// `networkRef`, `securityGroupRefs[]`, `addresses[].subnetRef`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dependency {
    pub(crate) kind: KindName,
    pub(crate) place: Place,
    pub(crate) path: &'static str,
    pub(crate) mutable: bool,
    pub(crate) guarded: bool,
    pub(crate) parent: Option<&'static str>,
    pub(crate) guard_suffix: Option<&'static str>,
    pub(crate) status_field: Option<&'static str>,
    pub(crate) applied: Option<&'static str>,
    pub(crate) refreshed: bool,
    pub(crate) lends_credentials: bool,
    pub(crate) mutual: bool,
    pub(crate) gives: Option<(Sourced, Paths)>,
    pub(crate) instead_of: Option<&'static str>,
}

/// Places in `status.resource`.
pub(crate) type Paths = &'static [&'static str];

/// The part of the spec that a path starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Resource,
    Filter,
}

/// The part of its target that a reference stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// `status.id`.
    Id,
    /// This field of `status.resource`.
    Status(&'static str),
    /// All that it has at these places.
    Values(Paths),
    SecretData,
}

impl Dependency {
    /// A reference under `spec.resource`. Its target cannot go while the reference is there.
    pub const fn resource(kind: KindName, path: &'static str) -> Self {
        Self {
            kind,
            place: Place::Resource,
            path,
            mutable: false,
            guarded: true,
            parent: None,
            guard_suffix: None,
            status_field: None,
            applied: None,
            refreshed: false,
            lends_credentials: false,
            mutual: false,
            gives: None,
            instead_of: None,
        }
    }

    /// A reference under `spec.import.filter`. These are never guarded.
    pub const fn filter(kind: KindName, path: &'static str) -> Self {
        Self {
            place: Place::Filter,
            ..Self::resource(kind, path).unguarded()
        }
    }

    /// The reference can be changed, so it is resolved before updates as well.
    #[must_use]
    pub const fn mutable(mut self) -> Self {
        self.mutable = true;
        self
    }

    /// The target may be deleted while the reference is still there.
    #[must_use]
    pub const fn unguarded(mut self) -> Self {
        self.guarded = false;
        self
    }

    /// The target's ID fills `{parameter}` in the collection's paths.
    #[must_use]
    pub const fn parent(mut self, parameter: &'static str) -> Self {
        self.parent = Some(parameter);
        self
    }

    /// The guard is called `<group>/<kind>-<suffix>`.
    #[must_use]
    pub const fn guard_suffix(mut self, suffix: &'static str) -> Self {
        self.guard_suffix = Some(suffix);
        self
    }

    /// The reference stands for this field of the target's `status.resource`, and not for its ID.
    #[must_use]
    pub const fn by(mut self, field: &'static str) -> Self {
        self.status_field = Some(field);
        self
    }

    /// The field of `status.resource` that records which Secret's value the cloud has. No reply
    /// shows a secret, so it is sent again when the spec names another Secret or its data changes.
    #[must_use]
    pub const fn applied(mut self, field: &'static str) -> Self {
        self.applied = Some(field);
        self
    }

    /// Using the target changes its resource, so its status is read again once the referrer has
    /// settled or gone.
    #[must_use]
    pub const fn refreshed(mut self) -> Self {
        self.refreshed = true;
        self
    }

    /// The target's credentials are used, by a kind whose own spec has none.
    #[must_use]
    pub const fn lends_credentials(mut self) -> Self {
        self.lends_credentials = true;
        self
    }

    /// Objects may name each other, or themselves. The reference stands for its target's ID as soon
    /// as there is one, and a create leaves it to the updates.
    #[must_use]
    pub const fn mutual(mut self) -> Self {
        self.mutual = true;
        self
    }

    /// The path leads to `{kind, name}`, and an object of this kind gives `field` what its
    /// `status.resource` has at `paths`. The dependencies of one field are listed together, and are
    /// [mutable](Self::mutable) if an update takes it.
    #[must_use]
    pub const fn gives(mut self, field: Sourced, paths: &'static [&'static str]) -> Self {
        self.gives = Some((field, paths));
        self
    }

    /// A spec may have it in place of the reference at `path`. That one is then filled in as
    /// `Kind/name`, and stands for what this one does.
    #[must_use]
    pub const fn instead_of(mut self, path: &'static str) -> Self {
        self.instead_of = Some(path);
        self
    }

    /// `Kind/name`, which is no object's name.
    pub(crate) fn qualified(&self, name: &str) -> String {
        format!("{}/{name}", self.kind.kind)
    }

    /// The name in such a text, if it has this kind.
    pub(crate) fn unqualified<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(self.kind.kind)?.strip_prefix('/')
    }

    pub(crate) fn is_list(&self) -> bool {
        self.path.ends_with("[]")
    }

    /// Whether a manager works without its kind, as long as no object names one.
    pub(crate) fn is_only_offered(&self) -> bool {
        self.gives.is_some() || self.instead_of.is_some()
    }

    pub(crate) fn is_in_resource(&self) -> bool {
        self.place == Place::Resource
    }

    pub(crate) fn source(&self) -> Source {
        if let Some((_, paths)) = self.gives {
            return Source::Values(paths);
        }
        match self.status_field {
            Some(field) => Source::Status(field),
            None if self.kind == KindName::SECRET => Source::SecretData,
            None => Source::Id,
        }
    }

    /// The names that this field holds in an object's whole `spec`, in order.
    pub(crate) fn names<'a>(&self, spec: &'a Value) -> Vec<&'a str> {
        let place = match self.place {
            Place::Resource => &spec["resource"],
            Place::Filter => &spec["import"]["filter"],
        };
        let name = |found: &'a Value| match self.gives {
            Some(_) if found["kind"] == self.kind.kind => found["name"].as_str(),
            Some(_) => None,
            None => found.as_str(),
        };
        let found = FieldPath::new(self.path).all(place);
        found.into_iter().filter_map(name).collect()
    }

    /// The names that it holds in a `spec.resource`, as the status records them, if there are any.
    pub(crate) fn joined(&self, resource: &Value) -> Option<String> {
        let found = FieldPath::new(self.path).all(resource).into_iter();
        let names: Vec<_> = found.filter_map(Value::as_str).collect();
        (!names.is_empty()).then(|| names.join(","))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn paths_cross_objects_and_lists() {
        let spec = json!({
            "resource": {
                "aRef": "a",
                "bRefs": ["b1", "b2"],
                "items": [{"cRef": "c1"}, {}, {"cRef": "c2"}],
                "wrong": 7,
            },
            "import": {"filter": {"aRef": "f"}},
        });
        let names = |path| Dependency::resource(KindName::SECRET, path).names(&spec);
        assert_eq!(names("aRef"), ["a"]);
        assert_eq!(names("bRefs[]"), ["b1", "b2"]);
        assert_eq!(names("items[].cRef"), ["c1", "c2"]);
        assert!(names("absent[].x").is_empty());
        assert!(names("wrong.x").is_empty());
        let filter = Dependency::filter(KindName::SECRET, "aRef");
        assert_eq!(filter.names(&spec), ["f"]);
    }
}
