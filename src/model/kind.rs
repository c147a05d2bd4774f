//! Everything that is decided about one kind.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::Builtin;
use super::shape::{Name, Shape};
use crate::api::{Limits, ObjectType, Verb};
use crate::catalog::{Proof, Provider};
use crate::config::{
    ErrorRule, Form, Items, Layout, Normalize, Note, OnRemove, Paging, Rule, TestObject,
};

/// One kind, ready to be rendered.
#[derive(Debug, Clone)]
pub struct Kind {
    /// How Kubernetes knows it.
    pub target: Target,
    /// The API that has it.
    pub provider: Provider,
    /// What the resource is.
    pub doc: String,
    /// How the API is called.
    pub collection: Collection,
    /// The fields of `spec.resource`, and what requests make of them.
    pub inputs: Vec<Input>,
    /// The fields of requests that only the kind's own code can set.
    pub withheld: Vec<Input>,
    /// The wire name of the field that holds the resource's name, if it has one.
    pub name_field: String,
    /// What surrounds its own fields.
    pub layout: Layout,
    /// The fields directly under `status` that its own code keeps.
    pub notes: IndexMap<String, Note>,
    /// The Rust that only this kind needs.
    pub builtin: Builtin,
    /// The kinds of the objects that its own code makes.
    pub owned: Vec<Target>,
    /// How far it is proved to work.
    pub proof: Proof,
    /// Wire names of groups of inputs, of each of which a create needs one and no more.
    pub exactly_one_of: Vec<Vec<String>>,
    /// The fields of a reply, and what `status.resource` makes of them.
    pub outputs: Vec<Output>,
    /// Values that replies hold inside another field.
    pub echoes: Vec<Echo>,
    /// The fields of `spec.import.filter`.
    pub filters: Vec<Filter>,
    /// Every reference, in the order in which waits are reported.
    pub dependencies: Vec<Dependency>,
    /// Wire names of inputs of which a create needs at least one.
    pub one_of: Vec<String>,
    /// Wire names of the inputs that tell a resource from its lookalikes, and how to ask for each.
    pub adoption_key: Vec<(String, Criterion)>,
    /// Further rules on `spec.resource`.
    pub rules: Vec<Rule>,
    /// How to tell whether it is usable. Without states it is usable once it exists.
    pub states: Option<States>,
    /// How often to look whether it has become usable.
    pub ready_period: Duration,
    /// How often to look whether it has gone.
    pub delete_period: Duration,
    /// What errors mean.
    pub errors: Vec<ErrorRule>,
    /// Further columns of `kubectl get`: heading and wire name.
    pub columns: Vec<(String, String)>,
    /// Whether its IDs are UUIDs, with or without dashes.
    pub uuid_ids: bool,
    /// What tests must know.
    pub test: TestNeeds,
}

/// How Kubernetes knows a kind.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Target {
    /// `LoadBalancer`
    pub name: String,
    /// Its API group.
    pub group: String,
    /// `loadbalancers`
    pub plural: String,
}

/// How a kind's API is called. Paths are relative to the service's versioned root.
#[derive(Debug, Clone, Serialize)]
pub struct Collection {
    /// The service's name.
    pub client: String,
    /// The project that implements the service.
    pub project: String,
    /// The types under which Keystone's catalog may list the service.
    pub service_types: Vec<String>,
    /// The path segment of the service's major version.
    pub service_version: String,
    /// The collection's path.
    pub path: String,
    /// An item's path.
    pub item_path: String,
    /// Where items are listed.
    pub list_path: String,
    /// The path parameters that hold the parents' IDs.
    pub parents: Vec<String>,
    /// The key that wraps one item.
    pub envelope: Option<String>,
    /// Whether only replies have the envelope.
    pub bare_requests: bool,
    /// What its items are, in a Kubernetes-style API.
    pub object_type: Option<ObjectType>,
    /// The path parameters that no other object gives, each with the spec's field that does.
    pub path_fields: Vec<(String, String)>,
    /// Whether an update is a merge patch.
    pub merge_patch: bool,
    /// The key that holds a listing's items.
    pub list_key: Option<String>,
    /// Whether a listing is an object that has each item under its ID.
    pub list_by_id: bool,
    /// The key that wraps each item of a listing.
    pub list_item_envelope: Option<String>,
    /// The reply's field that goes into `{id}`.
    pub id_field: String,
    /// The method of a create.
    pub create_verb: Verb,
    /// Whether a create takes and returns a list.
    pub create_in_list: bool,
    /// Fields of a create that go beside the envelope.
    pub beside_envelope: Vec<String>,
    /// Whether the reply to a create is only a summary.
    pub read_after_create: bool,
    /// Whether an item can be read only from the listing.
    pub read_by_list: bool,
    /// Query parameters without which a listing leaves resources out.
    pub list_query: Vec<(String, String)>,
    /// Fields that every update has to hold.
    pub update_repeats: Vec<String>,
    /// Such fields that replies have inside another, each with its place there.
    pub update_echoes: Vec<(String, String)>,
    /// Whether a listing has only summaries, so that each item has to be read.
    pub read_listed: bool,
    /// The field without which nothing is adopted.
    pub adoptable_by: Option<String>,
    /// The spec's lists whose items a resource must have in order to be adopted.
    pub adoption_lists: Vec<String>,
    /// The method of an update.
    pub update_verb: Verb,
    /// The media type, if an update is a JSON patch.
    pub json_patch: Option<String>,
    /// The microversion to ask for.
    pub microversion: Option<String>,
    /// How a listing leads to its next page.
    pub paging: Paging,
    /// The reply's fields that list the resources which a delete would take with it.
    pub cascades_to: Vec<String>,
    /// The field that holds the project, if a create that leaves it out gets the credentials' one.
    pub project_field: Option<String>,
}

/// A field of the spec, and of requests.
#[derive(Debug, Clone)]
pub struct Input {
    /// Its name on the wire.
    pub wire: String,
    /// Its name in request structs.
    pub wire_rust: String,
    /// Its name in the spec.
    pub name: Name,
    /// What it means.
    pub doc: String,
    /// Its type in the spec.
    pub shape: Shape<Input>,
    /// How the CRD or a request spells it, if not as its type does.
    pub form: Option<Form>,
    /// Whether its entries go among the other fields of a request.
    pub flatten: bool,
    /// Whether the CRD accepts changes that nothing applies.
    pub ignores_changes: bool,
    /// Whether the spec must give it.
    pub required: bool,
    /// What the CRD fills in.
    pub default: Option<Value>,
    /// Where its value on the wire comes from.
    pub source: Source,
    /// How a create sends it.
    pub create: Send,
    /// How a change is applied. Without one it is immutable. Nested fields follow the outermost.
    pub update: Option<Update>,
    /// Where a reply has its value.
    pub echo: Option<EchoPath>,
    /// What the server does to its value.
    pub normalize: Option<Normalize>,
    /// Valid values, if they were given rather than left to be derived from its type.
    pub test_values: Option<Vec<Value>>,
    /// Whether only an administrator may set it.
    pub test_admin: bool,
}

/// Where an input's value on the wire comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// The spec has it.
    Literal,
    /// The spec has it, or else it is the object's name.
    Name,
    /// The spec names an object; its ID is sent.
    Reference(Reference),
    /// The spec names a Secret; the value under `key` is sent.
    Secret {
        /// The dependency's constant.
        constant: String,
        /// The key in the Secret.
        key: String,
    },
}

/// A field's use of another kind.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    /// The dependency's constant.
    pub constant: String,
    /// The kind that is referred to.
    pub kind: String,
    /// Whether the user asked for it, or a create needs it, rather than the catalog offering it.
    pub wanted: bool,
    /// The field of the other object's status that is sent, if not its ID.
    pub by: Option<String>,
    /// The kind of the object that the kind's own code makes when the reference is set.
    pub owns: Option<String>,
    /// The object that it names in tests, if not the usual one of that kind.
    pub test_object: Option<Box<TestObject>>,
    /// Kinds that must exist beside the one referred to before a create can succeed.
    pub test_needs: Vec<String>,
}

/// How a create sends an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Send {
    /// It does not: an update follows, or the value is part of the path.
    Never,
    /// When the spec has it.
    IfSet,
    /// Even as an empty list.
    Always,
}

/// How a change to an input is applied.
#[derive(Debug, Clone, PartialEq)]
pub struct Update {
    /// What carries it.
    pub route: Route,
    /// What removing it from the spec does.
    pub on_remove: OnRemove,
    /// Whether a list's order, or a map's extra keys, count as a difference.
    pub exact: bool,
}

/// What carries a change to the cloud.
#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    /// An update's body, under this name.
    Body(String),
    /// The tags endpoint.
    Tags,
    /// Calls that add and remove its items.
    Items(Box<Items>),
    /// A hook or `builtin.rs`.
    Code,
}

/// Where a reply has a value: `outer`, `outer.inner` or `outer[].inner`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EchoPath {
    /// The reply's field.
    pub outer: String,
    /// The field inside it.
    pub inner: Option<String>,
    /// Whether `outer` is a list.
    pub in_list: bool,
}

/// A value that replies hold inside another field, and that the status shows by itself.
#[derive(Debug, Clone)]
pub struct Echo {
    /// The wire name that it has in requests.
    pub wire: String,
    /// Where replies have it.
    pub path: EchoPath,
    /// Whether it is all the values in a list, rather than the first.
    pub many: bool,
    /// Its name in the status.
    pub status: Name,
    /// What it means.
    pub doc: String,
}

/// A field of a reply.
#[derive(Debug, Clone)]
pub struct Output {
    /// Its name on the wire.
    pub wire: String,
    /// Its name in reply structs.
    pub wire_rust: String,
    /// Its name in the status, if the status shows it.
    pub status: Option<Name>,
    /// What it means.
    pub doc: String,
    /// Its type.
    pub shape: Shape<Output>,
    /// How the status spells it, if not as its type does.
    pub form: Option<Form>,
    /// What the status shows when a reply lacks it.
    pub status_default: Option<Value>,
    /// Its key in the output Secret. It is then a secret, and not in the status.
    pub output_key: Option<String>,
}

/// A field of the import filter.
#[derive(Debug, Clone)]
pub struct Filter {
    /// The wire name of the field that it selects by.
    pub wire: String,
    /// Its name in the filter.
    pub name: Name,
    /// What it means.
    pub doc: String,
    /// Its type.
    pub shape: Shape<Input>,
    /// The kind that it names, if it is a reference.
    pub reference: Option<Reference>,
    /// How it narrows a listing.
    pub test: FilterTest,
}

/// How a filter field narrows a listing.
#[derive(Debug, Clone, PartialEq)]
pub enum FilterTest {
    /// It names the parent whose children are listed, and is required.
    Parent,
    /// A field must equal it.
    Equals(Criterion),
    /// The tags must stand to it as `rule` says.
    Tags {
        /// What must hold.
        rule: TagRule,
        /// Whether the API applies it too.
        server: bool,
    },
}

/// How to ask for a field's value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Criterion {
    /// The listing's query parameter, if the API has one.
    pub parameter: Option<String>,
    /// Where replies have the value.
    pub field: EchoPath,
}

/// How a resource's tags must stand to a filter's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TagRule {
    /// It has all of them.
    All,
    /// It has at least one.
    Any,
    /// It lacks at least one.
    NotAll,
    /// It has none.
    NotAny,
}

/// A reference as the runtime sees it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dependency {
    /// Its constant in `dependencies.rs`.
    pub constant: String,
    /// The kind that is referred to. `None` is a Secret.
    pub target: Option<Target>,
    /// Whether it is in the import filter rather than in `spec.resource`.
    pub filter: bool,
    /// Where the name is: `addresses[].subnetRef`.
    pub path: String,
    /// The wire field that it fills.
    pub wire: String,
    /// Whether the spec must give it.
    pub required: bool,
    /// Whether it can be changed.
    pub mutable: bool,
    /// Whether the object that it names is kept from being deleted.
    pub guard: bool,
    /// Whether it fills a path parameter.
    pub parent: bool,
    /// What follows the kind's name in the guard's.
    pub guard_suffix: Option<String>,
    /// The field of the other object's status that is sent, if not its ID.
    pub by: Option<String>,
    /// The status's field that records which Secret's value the cloud has.
    pub applied: Option<String>,
    /// Whether the other object's resource is read again after it is taken up or dropped.
    pub refreshes: bool,
    /// Whether the other object's credentials are used.
    pub lends_credentials: bool,
}

/// The states of a resource. Any other state means "not usable yet".
#[derive(Debug, Clone, Serialize)]
pub struct States {
    /// The reply's field that holds the state.
    pub field: String,
    /// It is usable.
    pub ready: Vec<String>,
    /// It refuses changes for now.
    pub busy: Vec<String>,
    /// It needs mending.
    pub failed: Vec<String>,
    /// It is being deleted.
    pub deleting: Vec<String>,
    /// It has been deleted but can still be read.
    pub gone: Vec<String>,
}

/// What tests must know about a kind.
#[derive(Debug, Clone, Default)]
pub struct TestNeeds {
    /// Whether only an administrator may create it.
    pub admin: bool,
    /// Wire names of the fields in which two resources under one parent must differ.
    pub unique: Vec<String>,
    /// Whether tests can put two resources under one parent.
    pub siblings: bool,
    /// Wire names of optional fields that every test must set.
    pub always: Vec<String>,
    /// Wire names of optional fields to set when it is another kind's dependency.
    pub as_dependency: Vec<String>,
}

impl Kind {
    /// `LoadBalancer`
    pub fn name(&self) -> &str {
        &self.target.name
    }

    /// `loadbalancer`
    pub fn slug(&self) -> String {
        self.target.name.to_lowercase()
    }

    /// The top-level input with this wire name.
    pub fn input(&self, wire: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.wire == wire)
    }

    /// The top-level output with this wire name.
    pub fn output(&self, wire: &str) -> Option<&Output> {
        self.outputs.iter().find(|output| output.wire == wire)
    }

    /// The JSONPath below `status.resource` of the output at a dotted wire path, and that output.
    pub fn status_path(&self, path: &str) -> Option<(String, &Output)> {
        let (mut fields, mut json_path, mut found) =
            (self.outputs.as_slice(), String::new(), None::<&Output>);
        for wire in path.split('.') {
            let output = fields.iter().find(|output| output.wire == wire)?;
            let each = if found.is_some_and(|outer| outer.shape.is_list()) { "[*]" } else { "" };
            json_path = format!("{json_path}{each}.{}", output.status.as_ref()?);
            (fields, found) = (output.shape.fields(), Some(output));
        }
        Some((json_path, found?))
    }

    /// The input that falls back to the object's name.
    pub fn name_input(&self) -> Option<&Input> {
        self.inputs.iter().find(|input| input.source == Source::Name)
    }

    /// The inputs that an update's body holds.
    pub fn updated_in_body(&self) -> impl Iterator<Item = (&Input, &Update)> {
        let mutable = self.inputs.iter().filter_map(|input| Some((input, input.update.as_ref()?)));
        mutable.filter(|(_, update)| matches!(update.route, Route::Body(_)))
    }

    /// The input that goes to the tags endpoint.
    pub fn tags_step(&self) -> Option<&Input> {
        self.inputs.iter().find(|input| input.route() == Some(&Route::Tags))
    }

    /// The kinds that it refers to or makes objects of.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.dependencies.iter().filter_map(|d| d.target.as_ref()).chain(&self.owned)
    }

    /// The fields of the status that are no field of a reply: name, meaning and type.
    pub fn derived_status(&self) -> Vec<(Name, String, Shape<Output>)> {
        let echoes =
            self.echoes.iter().map(|echo| (echo.status.clone(), echo.doc.clone(), echo.shape()));
        let applied = self.dependencies.iter().filter_map(|dependency| {
            let doc = format!("The `{}` whose value was last sent.", dependency.path);
            Some((Name::parse(dependency.applied.as_ref()?), doc, Shape::String(Limits::default())))
        });
        echoes.chain(applied).collect()
    }

    /// Whether an ID alone finds a resource. A nested one needs its own code for that.
    pub fn imports_by_id(&self) -> bool {
        self.layout == Layout::Standard && (!self.is_nested() || self.builtin.has("get"))
    }

    /// Whether it lives under a parent's path.
    pub fn is_nested(&self) -> bool {
        !self.collection.parents.is_empty()
    }
}

impl Input {
    /// What carries a change to it, if it can change.
    pub fn route(&self) -> Option<&Route> {
        self.update.as_ref().map(|update| &update.route)
    }

    /// Whether generated code puts it in some request.
    pub fn is_sent(&self) -> bool {
        self.create != Send::Never || self.route().is_some_and(|route| *route != Route::Code)
    }

    /// Whether the CRD has it as a list.
    pub fn is_crd_list(&self) -> bool {
        self.shape.is_list() || self.form.is_some_and(Form::is_of_crd)
    }
    /// The other kind that it names, if any.
    pub fn reference(&self) -> Option<&Reference> {
        match &self.source {
            Source::Reference(reference) => Some(reference),
            _ => None,
        }
    }

    /// Whether it, or a field inside it, names an object or a Secret.
    pub fn resolves(&self) -> bool {
        matches!(self.source, Source::Reference(_) | Source::Secret { .. })
            || self.shape.fields().iter().any(Self::resolves)
    }

    /// It and every field inside it.
    pub fn flattened(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.shape.fields().iter().flat_map(Self::flattened)).collect()
    }

    /// The limits of its value, or of its items.
    pub fn limits(&self) -> Option<&Limits> {
        self.shape.leaf().limits()
    }
}

impl std::fmt::Display for EchoPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = if self.in_list { "[]" } else { "" };
        match &self.inner {
            Some(inner) => write!(f, "{}{list}.{inner}", self.outer),
            None => f.write_str(&self.outer),
        }
    }
}

impl Echo {
    /// Its type.
    pub fn shape(&self) -> Shape<Output> {
        let text = Shape::String(Limits::default());
        if self.many { super::shape::list(text) } else { text }
    }
}
