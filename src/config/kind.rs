//! The settings of one kind. The catalog's corrections use them too.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    ApiSettings, ClientCrate, Column, Condition, ExportSettings, FieldSettings, Note,
    OperationsSettings, Watched,
};

/// A `[kinds.<Kind>]` table.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct KindSettings {
    /// The service that has the resource.
    pub client: Option<String>,
    /// The resource's path or last path segment, when the kind's name does not give it away.
    pub resource: Option<String>,
    /// Whether nothing describes the resource, so that these settings do.
    pub custom: bool,
    /// The Rust crate through which the user's own code makes the calls.
    pub client_crate: Option<ClientCrate>,
    /// The CRD's plural.
    pub plural: Option<String>,
    /// What else `kubectl` may call the kind, such as `lb`.
    pub short_names: Vec<String>,
    /// Further groups of kinds by which `kubectl get` finds it, such as `all`.
    pub categories: Vec<String>,
    /// What the resource is, as a sentence.
    pub doc: Option<String>,
    /// References that every managed object must give.
    pub required_dependencies: Vec<DependencySpec>,
    /// References that a managed object may give.
    pub optional_dependencies: Vec<DependencySpec>,
    /// References that an import filter may give.
    pub import_dependencies: Vec<DependencySpec>,
    /// Fields of which a create needs at least one.
    pub require_one_of: Option<Vec<String>>,
    /// Groups of fields, of each of which a create needs one and no more.
    pub exactly_one_of: Option<Vec<Vec<String>>>,
    /// The field that falls back to the object's name, if not `name`.
    pub name_field: Option<String>,
    /// What surrounds the kind's own fields.
    pub layout: Option<Layout>,
    /// Fields directly under `status` that the kind's own code keeps.
    pub notes: Option<IndexMap<String, Note>>,
    /// Conditions that the kind's own code keeps, by type.
    pub conditions: IndexMap<String, Condition>,
    /// The kinds whose objects its hooks may read and be woken by.
    pub watches: Vec<Watched>,
    /// Fields that, with the name, tell a resource from its lookalikes.
    pub adoption_key: Option<Vec<String>>,
    /// The field of a reply by which an import filter with `newest` chooses among its matches.
    pub newest_by: Option<String>,
    /// Further CEL rules on `spec.resource`.
    pub rules: Vec<Rule>,
    /// How the API is called.
    pub api: ApiSettings,
    /// The API's calls, where they are stated outright.
    pub operations: OperationsSettings,
    /// How to tell whether the resource is usable.
    pub states: States,
    /// How often to look while waiting.
    pub polling: Polling,
    /// What errors mean. The first match wins.
    pub errors: Vec<ErrorRule>,
    /// Further columns for `kubectl get`.
    pub columns: Option<Vec<Column>>,
    /// What `manager export` makes of its resources.
    pub export: ExportSettings,
    /// What the generated tests must know.
    pub test: TestSettings,
    /// Settings by wire name. A nested field is `outer.inner`.
    pub fields: IndexMap<String, FieldSettings>,
}

/// A dependency as people write it: `Kind` or `Kind=wire_field`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub struct DependencySpec {
    /// The kind that is referred to.
    pub kind: String,
    /// The field that takes its ID.
    pub field: Option<String>,
}

/// A CEL rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The expression that must hold.
    pub rule: String,
    /// What the API server says when it does not.
    pub message: String,
}

/// What surrounds a kind's own fields.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Credentials, a management policy, and `resource` or `import`.
    #[default]
    Standard,
    /// The same, with no ID in the status or in an import.
    NoId,
    /// The fields are directly under `spec`, and a reference lends the credentials.
    Bare,
}

/// The states of a resource. Any state that is not listed means "not usable yet".
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct States {
    /// The reply's field that holds the state. Without one the resource is usable once it exists.
    pub field: Option<String>,
    /// It is usable.
    pub ready: Option<Vec<String>>,
    /// It refuses changes for now.
    pub busy: Option<Vec<String>>,
    /// It needs mending.
    pub failed: Option<Vec<String>>,
    /// It is being deleted.
    pub deleting: Option<Vec<String>>,
    /// It has been deleted but can still be read.
    pub gone: Option<Vec<String>>,
}

/// How often to look while waiting.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Polling {
    /// For the resource to become usable.
    pub ready: Option<Period>,
    /// For the resource to go.
    pub delete: Option<Period>,
}

/// A time above zero in whole seconds, written `15s` or `2m`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub struct Period(pub Duration);

/// What one kind of error reply means.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ErrorRule {
    /// The HTTP status.
    pub status: u16,
    /// Text that the reply's body must hold.
    #[serde(default)]
    pub contains: String,
    /// What to do about it.
    pub class: ErrorClass,
}

/// What to do about an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ErrorClass {
    /// Report it and try again with backoff.
    Transient,
    /// Wait quietly and try again soon.
    Busy,
    /// Stop until the spec changes.
    Terminal,
}

settings! {
    /// What the generated tests must know about a kind.
    TestSettings {
        /// Whether only an administrator may create it.
        admin: bool,
        /// Fields in which two resources under one parent must differ.
        unique: Vec<String>,
        /// Whether tests can put two resources under one parent.
        siblings: bool,
        /// Optional fields that every test must set.
        always: Vec<String>,
        /// The only optional fields for which tests make a value up.
        only: Vec<String>,
        /// Optional fields to set when it is another kind's dependency.
        as_dependency: Vec<String>,
    }
}

impl KindSettings {
    /// The dependencies of all three lists.
    pub fn dependencies(&self) -> impl Iterator<Item = &DependencySpec> {
        self.required_dependencies
            .iter()
            .chain(&self.optional_dependencies)
            .chain(&self.import_dependencies)
    }

    /// Whether they describe the resource by themselves.
    pub fn is_custom(&self) -> bool {
        self.custom || self.client_crate.is_some()
    }

    /// These settings, with `base` filling what they leave open.
    #[must_use]
    pub fn over(self, base: &Self) -> Self {
        let base = base.clone();
        let mut fields = base.fields;
        for (name, settings) in self.fields {
            let entry = fields.entry(name).or_default();
            *entry = settings.over(entry);
        }

        Self {
            client: self.client.or(base.client),
            resource: self.resource.or(base.resource),
            custom: self.custom,
            client_crate: self.client_crate,
            plural: self.plural.or(base.plural),
            short_names: [base.short_names, self.short_names].concat(),
            categories: [base.categories, self.categories].concat(),
            doc: self.doc.or(base.doc),
            // The model binds each layer's dependencies by itself.
            required_dependencies: self.required_dependencies,
            optional_dependencies: self.optional_dependencies,
            import_dependencies: self.import_dependencies,
            require_one_of: self.require_one_of.or(base.require_one_of),
            exactly_one_of: self.exactly_one_of.or(base.exactly_one_of),
            name_field: self.name_field.or(base.name_field),
            layout: self.layout.or(base.layout),
            notes: [base.notes, self.notes]
                .into_iter()
                .flatten()
                .reduce(|all, more| all.into_iter().chain(more).collect()),
            conditions: base.conditions.into_iter().chain(self.conditions).collect(),
            watches: [base.watches, self.watches].concat(),
            adoption_key: self.adoption_key.or(base.adoption_key),
            newest_by: self.newest_by.or(base.newest_by),
            rules: [base.rules, self.rules].concat(),
            api: self.api.over(&base.api),
            operations: self.operations.over(base.operations),
            states: self.states.over(base.states),
            polling: Polling {
                ready: self.polling.ready.or(base.polling.ready),
                delete: self.polling.delete.or(base.polling.delete),
            },
            errors: [self.errors, base.errors].concat(),
            columns: self.columns.or(base.columns),
            export: self.export.over(&base.export),
            test: self.test.over(&base.test),
            fields,
        }
    }
}

impl States {
    /// A state that is listed here leaves the list that `base` has it in.
    fn over(self, base: Self) -> Self {
        let lists = [&self.ready, &self.busy, &self.failed, &self.deleting, &self.gone];
        let listed: Vec<_> = lists.into_iter().flatten().flatten().cloned().collect();
        let rest = |list: Option<Vec<String>>| {
            list.map(|list| list.into_iter().filter(|state| !listed.contains(state)).collect())
        };
        Self {
            field: self.field.or(base.field),
            ready: self.ready.or(rest(base.ready)),
            busy: self.busy.or(rest(base.busy)),
            failed: self.failed.or(rest(base.failed)),
            deleting: self.deleting.or(rest(base.deleting)),
            gone: self.gone.or(rest(base.gone)),
        }
    }
}

impl FromStr for DependencySpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, field) = match text.split_once('=') {
            Some((kind, field)) => (kind.trim(), Some(field.trim())),
            None => (text.trim(), None),
        };
        if kind.is_empty() || field == Some("") {
            return Err(format!("`{text}` is no dependency; write `Kind` or `Kind=wire_field`"));
        }
        Ok(Self { kind: kind.to_owned(), field: field.map(str::to_owned) })
    }
}

impl TryFrom<String> for DependencySpec {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for DependencySpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        self.field.iter().try_for_each(|field| write!(f, "={field}"))
    }
}

impl TryFrom<String> for Period {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        [("s", 1), ("m", 60), ("h", 3600)]
            .into_iter()
            .find_map(|(unit, seconds)| {
                let count: u32 = text.trim().strip_suffix(unit)?.parse().ok()?;
                (count > 0).then(|| Self(Duration::from_secs(u64::from(count) * seconds)))
            })
            .ok_or_else(|| format!("`{text}` is no period; write one like `15s` or `2m`"))
    }
}
