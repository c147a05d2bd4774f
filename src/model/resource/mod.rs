//! A resource with all its settings applied: what the rest of the model reads.

pub mod corrections;
pub mod custom;
mod field_lists;
mod operations;
mod secrets;
mod size;

use std::borrow::Cow;
use std::sync::LazyLock;

use self::corrections::Reach;
use super::NAME;
use super::kind::EchoPath;
use super::lookup::identity::Identity;
use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::Problem;
use crate::stages::api::{Fields, Resource, Schema, Type};
use crate::stages::catalog::{Assumption, Catalog, Entry, Provider, Service};
use crate::stages::config::{Edition, FieldSettings, KindSettings, Part};

/// A kind's corrected resource and merged settings.
#[derive(Debug)]
pub struct Subject<'a> {
    /// The kind and its resource.
    pub identity: &'a Identity,
    /// The service that has it.
    pub service: &'a Service,
    /// The API that has that service.
    pub provider: &'a Provider,
    /// The catalog's entry for the resource, if it has one.
    pub entry: Option<Cow<'a, Entry>>,
    /// The user's own settings.
    pub user: &'a KindSettings,
    /// The user's settings over the catalog's.
    pub settings: KindSettings,
    /// The corrected resource.
    pub resource: Resource,
    /// The parameters of its paths and queries that hold the parents' IDs, outermost first.
    pub parents: Vec<String>,
    /// All that a spec could hold: the parents, then the fields of create and update.
    pub writable: Fields,
    /// The fields of create and update that the spec does not have.
    pub withheld: Fields,
    /// The dotted path of every field before the user's settings, if those have any for fields.
    pub described: Vec<String>,
    /// What a spec could hold before the user's settings, if the kind has builtin code.
    pub once_writable: Vec<String>,
    /// What was left out or untyped to keep it small.
    pub reductions: Vec<String>,
    /// The catalog's corrections that changed nothing.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test fails on them"))]
    pub idle_corrections: Vec<String>,
}

impl<'a> Subject<'a> {
    /// Corrects the resource that `identity` names.
    pub fn new(
        catalog: &'a Catalog,
        identity: &'a Identity,
        user: &'a KindSettings,
    ) -> Result<Self, Problem> {
        let unknown = || Problem::new(format!("unknown client `{}`", identity.client));
        let service = catalog.service(&identity.client).ok_or_else(unknown)?;
        let is_own = describes_itself(service, identity, user);
        let mut defaults = match is_own && service.came_later() {
            true => catalog.defaults.clone(),
            false => service.defaults.clone().over(&catalog.defaults),
        };
        let (entry, known) = if user.is_custom() {
            let (resource, implied) = custom::resource(service, &identity.resource, user);
            defaults = custom::defaults(implied.over(&defaults), user);
            (None, Some(resource))
        } else if is_own {
            (None, None)
        } else {
            service.describe(&identity.kind, &identity.resource, user)?
        };
        let stands_alone = entry.as_deref().map_or(known.is_none(), Entry::stands_alone);
        let known = known.filter(|_| !stands_alone);
        let mut resource = known.unwrap_or_else(|| Resource {
            path: identity.resource.clone(),
            item_path: naming::item_path(&identity.resource),
            ..Resource::default()
        });

        // Defaults go on before the kind's own corrections, and again for the fields that they add.
        corrections::apply(&mut resource, &defaults, Reach::Many);
        let mut settings = defaults.clone();
        let mut idle_corrections = Vec::new();
        if let Some(entry) = &entry {
            idle_corrections = corrections::apply(&mut resource, &entry.settings, Reach::One);
            settings = entry.settings.clone().over(&settings);
        }
        let described =
            if user.fields.is_empty() { Vec::new() } else { corrections::paths(&resource) };
        let once_writable = match entry.as_deref().and_then(Entry::builtin) {
            Some(_) => writable(&resource, &[]).into_keys().collect(),
            None => Vec::new(),
        };
        let own = sparing_replies(user, entry.as_deref(), &resource);
        settings = own.as_ref().clone().over(&settings);
        if stands_alone && !settings.operations.is_empty() {
            settings.operations = settings.operations.alone();
        }
        operations::prepare(&mut resource, &settings, user);
        corrections::apply(&mut resource, &own, Reach::One);
        if !settings.operations.is_empty() {
            let implied = operations::finish(&mut resource, &settings);
            settings = settings.over(&implied);
        }
        secrets::settle(&mut settings, user, &resource);
        let is_inferred = service.conventions.are_inferred();
        if let Some(output) = secrets::output_secret(&settings, user, &resource, is_inferred) {
            corrections::apply(&mut resource, &output, Reach::One);
            settings.fields = settings.clone().over(&output).fields;
        }
        corrections::apply(&mut resource, &limits_only(&settings), Reach::Many);

        let is_withheld =
            |name: &String| settings.fields.get(name).is_some_and(|it| it.spec == Some(false));
        let parents = operations::parents(&resource, &settings.operations);
        let (withheld, writable) =
            writable(&resource, &parents).into_iter().partition(|(name, _)| is_withheld(name));
        let mut subject = Self {
            identity,
            service,
            provider: &catalog.provider,
            entry,
            user,
            settings,
            resource,
            parents,
            writable,
            withheld,
            described,
            once_writable,
            reductions: Vec::new(),
            idle_corrections,
        };
        if subject.is_inferred() {
            subject.reductions = size::fit(&mut subject)?;
        }
        Ok(subject)
    }

    /// Whether it comes from a user's document, whose names follow no known convention.
    pub fn is_inferred(&self) -> bool {
        self.service.conventions.are_inferred()
    }

    /// The conventions by which its settings were inferred. With the first, its fields are settled.
    pub fn edition(&self) -> Edition {
        self.entry.as_ref().map_or(Edition::First, |entry| entry.edition)
    }

    /// What its inferred settings take for granted, as far as the user's leave that open.
    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        let all = self.entry.iter().flat_map(|entry| entry.assumptions.iter().flatten());
        all.filter(|assumption| !assumption.is_answered_by(self.user))
    }

    /// Whether there is one resource under each parent, which has no ID of its own.
    pub fn is_singleton(&self) -> bool {
        operations::is_singleton(&self.settings.operations)
    }

    /// A path as settings and descriptions write it, from the service's versioned root.
    pub fn relative(&self, path: &str) -> String {
        self.service.relative(path)
    }

    /// The kind's name.
    pub fn kind(&self) -> &str {
        &self.identity.kind
    }

    /// The wire name of the field that holds the resource's name, if it has one.
    pub fn name_field(&self) -> &str {
        self.settings.name_field.as_deref().unwrap_or(NAME)
    }

    /// The settings of the field at a dotted path.
    pub fn field(&self, path: &str) -> &FieldSettings {
        static NONE: LazyLock<FieldSettings> = LazyLock::new(FieldSettings::default);
        self.settings.fields.get(path).unwrap_or(&NONE)
    }

    /// A problem with one of this kind's settings.
    pub fn problem(&self, keys: &[&str], message: impl Into<String>) -> Problem {
        Problem::new(message).at(["kinds", self.kind()].iter().chain(keys))
    }

    /// Whether the field is left out altogether.
    pub fn is_dropped(&self, path: &str) -> bool {
        self.field(path).drop == Some(true)
    }

    /// Whether the field is a parameter that holds a parent's ID.
    pub fn is_parent(&self, path: &str) -> bool {
        self.parents.iter().any(|parent| parent == path)
    }

    /// The field that holds the project. A nested resource is in its parent's, whatever that is.
    pub fn project_field(&self) -> Option<&str> {
        let field = self.settings.api.project_field.as_deref()?;
        (self.resource.response.contains_key(field) && self.parents.is_empty()).then_some(field)
    }

    /// Where a reply has the value of a top-level field, if anywhere.
    pub fn echo(&self, wire: &str) -> Option<EchoPath> {
        let response = &self.resource.response;
        let text = self.field(wire).echo.as_deref().unwrap_or(wire);
        let written = FieldPath::new(text);
        let path = match written.split().filter(|_| !response.contains_key(text)) {
            None => EchoPath { outer: text.to_owned(), inner: None, in_list: false },
            Some((_, inner)) => {
                let ((outer, _), inner) = (written.outermost(), inner.as_str());
                let holder = response.get(outer)?;
                holder.fields()?.get(inner).filter(|leaf| leaf.ty == Type::String)?;
                let in_list = matches!(holder.ty, Type::List(_));
                EchoPath { outer: outer.to_owned(), inner: Some(inner.to_owned()), in_list }
            }
        };
        let schema = response.get(&path.outer)?;
        let hidden = schema.write_only
            || self.is_dropped(&path.outer)
            || self.is_secret(&path.outer, schema);
        (!hidden).then_some(path)
    }
}

/// Whether the user's settings are all that describes the resource. A kind that the catalog has
/// gained at the same path adds nothing to those.
fn describes_itself(service: &Service, identity: &Identity, user: &KindSettings) -> bool {
    let path = &identity.resource;
    let states_all = user.client.is_some()
        && user.resource.is_none()
        && user.operations.resource().is_some()
        && user.api.fields.is_some();
    let was_unknown = || {
        !service.conventions.are_inferred()
            && service.entry(path).is_none_or(Entry::came_later)
            && !service.paths().contains(&path.as_str())
    };
    user.is_custom() || (states_all && was_unknown())
}

/// The user's settings, except that a dropped field stays in replies if the kind's code reads it there.
fn sparing_replies<'a>(
    user: &'a KindSettings,
    entry: Option<&Entry>,
    resource: &Resource,
) -> Cow<'a, KindSettings> {
    let mut own = Cow::Borrowed(user);
    for path in entry.and_then(Entry::code).into_iter().flat_map(|code| code.only_read) {
        if user.fields.get(path).is_some_and(|it| it.drop == Some(true))
            && corrections::lookup(&resource.response, path).is_some()
        {
            let field = &mut own.to_mut().fields[path];
            (field.drop, field.status) = (None, Some(false));
            field.remove = Some(vec![Part::Create, Part::Update, Part::Spec, Part::Filter]);
        }
    }
    own
}

fn limits_only(settings: &KindSettings) -> KindSettings {
    let fields = settings.fields.iter().map(|(path, field)| {
        (path.clone(), FieldSettings { add: None, remove: None, wire_name: None, ..field.clone() })
    });
    KindSettings { fields: fields.collect(), ..KindSettings::default() }
}

fn writable(resource: &Resource, parents: &[String]) -> Fields {
    let parent = Schema { required: true, ..Type::String.into() };
    let mut fields: Fields = parents.iter().map(|name| (name.clone(), parent.clone())).collect();
    // A field that `items` changes is often one that a create cannot set.
    let is_in_spec_only = |name: &String| resource.spec_only.contains_key(name);
    let created = resource.create.fields.iter();
    let created = created.filter(|(name, schema)| !(schema.read_only && is_in_spec_only(name)));
    for (name, schema) in created.chain(&resource.spec_only) {
        fields.entry(name.clone()).or_insert_with(|| schema.clone());
    }
    for (name, schema) in resource.update.iter().flat_map(|update| &update.fields) {
        fields.entry(name.clone()).or_insert_with(|| Schema { required: false, ..schema.clone() });
    }
    fields.retain(|_, schema| !schema.read_only);
    fields
}
