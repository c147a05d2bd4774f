//! Everything that is decided about one kind.

mod actions;
mod builtin;
pub mod choices;
mod collection;
mod filter;
mod input;
mod operations;
mod output;
mod padding;
mod reference;
mod renamed;
mod secrecy;
pub mod shape;
mod sourced;
mod versions;
mod waivers;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::builtin::Builtin;
use self::choices::Choices;
pub use self::collection::{Collection, Quirks};
pub use self::filter::{Criterion, Filter, FilterTest, TagRule};
pub use self::input::{Input, Route, Send, Source, Update};
pub use self::operations::{Operation, Operations};
pub use self::output::{Echo, EchoPath, Output};
pub use self::padding::Padding;
pub use self::reference::{Dependency, Reference, Target};
pub use self::renamed::{Renamed, Section};
pub use self::secrecy::{Secrecy, WHOLE};
use self::shape::{Name, Shape};
pub use self::sourced::{Giver, Sourced};
pub use self::versions::Versions;
pub use self::waivers::Waiver;
use crate::naming;
use crate::stages::api::Limits;
use crate::stages::catalog::{Conventions, Proof, Provider};
use crate::stages::config::{
    Action, Changes, ClientCrate, Column, Condition, ErrorRule, ExportSettings, Layout, Note,
    OnRemove, Rule, Watched,
};

/// One kind, ready to be rendered.
#[derive(Debug, Clone)]
pub struct Kind {
    /// How Kubernetes knows it.
    pub target: Target,
    /// Its API version, and that of each kind which it refers to.
    pub versions: Arc<Versions>,
    /// What else `kubectl` may call it.
    pub short_names: Vec<String>,
    /// The groups of kinds, beside the provider's, by which `kubectl` finds it.
    pub categories: Vec<String>,
    /// Its fields that have had other names, outer ones first.
    pub renamed: Vec<Renamed>,
    /// The API that has it.
    pub provider: Provider,
    /// What describes its resource.
    pub conventions: Conventions,
    /// Whether nothing but its settings does.
    pub custom: bool,
    /// The Rust crate through which the user's own code makes its calls.
    pub client_crate: Option<ClientCrate>,
    /// What the resource is.
    pub doc: String,
    /// How the API is called.
    pub collection: Collection,
    /// The fields of `spec.resource`, and what requests make of them.
    pub inputs: Vec<Input>,
    /// The fields of requests that only the kind's own code can set.
    pub withheld: Vec<Input>,
    /// How the items of some inputs are changed, by their wire names. It overrides their routes' calls.
    pub changes: IndexMap<String, Changes>,
    /// The action that changes each of some inputs, by their wire names. Their route is `Code`.
    pub actions: IndexMap<String, Action>,
    /// The wire names of the lists to which the server adds items of its own.
    pub padded: BTreeSet<String>,
    /// The required inputs that a spec may leave out, by their wire names.
    pub waivers: IndexMap<String, Waiver>,
    /// The field of `status.resource` by which an import can take the newest of its matches.
    pub newest_by: Option<String>,
    /// The wire name of the field that holds the resource's name, if it has one.
    pub name_field: String,
    /// What surrounds its own fields.
    pub layout: Layout,
    /// The fields directly under `status` that its own code keeps.
    pub notes: IndexMap<String, Note>,
    /// The conditions that its hooks keep.
    pub conditions: IndexMap<String, Condition>,
    /// The kinds whose objects its hooks may read and be woken by.
    pub watches: BTreeSet<Watched>,
    /// The Rust that only this kind needs.
    pub builtin: Builtin,
    /// The Rust that only its simulation needs.
    pub simulated: Option<&'static str>,
    /// The kinds of the objects that its own code makes.
    pub owned: Vec<Target>,
    /// How far it is proved to work.
    pub proof: Proof,
    /// Wire names of groups of inputs, of each of which a create needs one and no more.
    pub exactly_one_of: Vec<Vec<String>>,
    /// The unions among its inputs.
    pub choices: Choices,
    /// The fields of a reply, and what `status.resource` makes of them.
    pub outputs: Vec<Output>,
    /// Values that replies hold inside another field.
    pub echoes: Vec<Echo>,
    /// What keeps its secrets where they belong.
    pub secrecy: Secrecy,
    /// The fields of `spec.import.filter`.
    pub filters: Vec<Filter>,
    /// Every reference, in the order in which waits are reported.
    pub dependencies: Vec<Dependency>,
    /// The wire paths of those through which objects may name each other.
    pub mutual: BTreeSet<String>,
    /// The inputs whose values other objects can give.
    pub sourced: Vec<Sourced>,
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
    /// Further columns of `kubectl get`.
    pub columns: Vec<Column>,
    /// What `manager export` makes of its resources.
    pub export: ExportSettings,
    /// Whether its IDs are UUIDs, with or without dashes.
    pub uuid_ids: bool,
    /// What tests must know.
    pub test: TestNeeds,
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

    /// The call that takes a list of changes to an input, and their form. It is the update's, or
    /// else the read's, with another method.
    pub fn changes_to(&self, wire: &str) -> Option<(Operation, Changes)> {
        let (changes, operations) = (self.changes.get(wire)?, self.collection.operations());
        let usual = operations.update.or(operations.read);
        let mut operation =
            usual.unwrap_or(Operation::new(changes.verb, &self.collection.item_path));
        (operation.method, operation.missing) = (changes.verb, None);
        Some((operation, changes.clone()))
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
        Output::status_path(&self.outputs, path)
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

    /// Whether removing `input` sends a `null` that the server may answer with a default of its own.
    /// The catalog has that only where the server is known to heed it.
    pub(crate) fn is_reset_by_null(&self, input: &Input) -> bool {
        let sends_null = input.update.as_ref().is_some_and(|it| it.on_remove == OnRemove::Null);
        sends_null && input.reference().is_none() && !self.conventions.are_inferred()
    }

    /// Whether the CRD accepts changes to a top-level `input` that nothing applies.
    pub(crate) fn ignores_changes_to(&self, input: &Input) -> bool {
        // CEL cannot see a field that has no type.
        let is_untyped = matches!(input.shape, Shape::Any)
            && !self.choices.integer_or_string.contains(&input.wire);
        input.update.is_none() && (input.ignores_changes || is_untyped)
    }

    /// The pairs of top-level inputs of which a rule wants both or neither.
    pub(crate) fn given_together(&self) -> impl Iterator<Item = [&Input; 2]> {
        let input = |test: &str| {
            let name = test.trim().strip_prefix("has(self.")?.strip_suffix(')')?;
            self.inputs
                .iter()
                .find(|it| it.name.group.is_none() && naming::cel(&it.name.json) == name)
        };
        self.rules.iter().filter_map(move |rule| {
            let (a, b) = rule.rule.split_once("==")?;
            Some([input(a)?, input(b)?])
        })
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
        self.layout == Layout::Standard
            && (!self.is_nested() || self.builtin.has("get"))
            && !self.is_singleton()
    }

    /// Whether there is one resource under each parent, which has no ID of its own.
    pub fn is_singleton(&self) -> bool {
        self.collection.stated.as_ref().is_some_and(Operations::is_singleton)
    }

    /// Whether the API can list its resources.
    pub fn has_list(&self) -> bool {
        self.collection.stated.as_ref().is_none_or(|stated| stated.list.is_some())
    }

    /// Whether the resource of any create can be found without the reply.
    pub fn finds_lost_creates(&self) -> bool {
        let id = &self.collection.id_field;
        let is_given = |input: &Input| input.required || input.source == Source::Name;
        let is_key = self.adoption_key.iter().any(|(wire, _)| wire == id);
        self.has_list() || self.is_singleton() || (is_key && self.input(id).is_some_and(is_given))
    }

    /// Whether it lives under a parent's path.
    pub fn is_nested(&self) -> bool {
        !self.collection.parents.is_empty()
    }
}
