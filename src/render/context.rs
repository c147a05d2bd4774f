//! What templates see. `docs/templates.md` describes it, and users' templates rely on it.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use super::RuntimePackage;
use super::own_status::OwnStatus;
use super::provider::Provider;
use super::rust::Fragments;
use super::sourced::{self, Sourced, constant_of};
use super::test_context::Tests;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::Conventions;
use crate::stages::config::{ClientCrate, ErrorRule, Layout, Watched};
use crate::stages::derive::aliases::{Aliases, Taken};
use crate::stages::derive::crd;
use crate::stages::derive::examples::{Case, Examples, Probe};
use crate::stages::derive::explain::{FieldRow, rows};
use crate::stages::derive::export::Export;
use crate::stages::derive::graph::Graphs;
use crate::stages::derive::simulation::{Simulation, Users};
use crate::stages::model::kind::{
    Collection, Dependency, Operations, Output, Renamed, Secrecy, Section, States,
};
use crate::stages::model::{self, Builtin, Target, Trimmings};
use crate::{naming, parallel};

/// A kind with more fields than this is large. At 2,400 its tests overflow a thread's usual stack.
const MANY_FIELDS: usize = 800;

/// The context of every template.
#[derive(Debug, Serialize)]
pub struct Root<'a> {
    #[serde(rename = "crate")]
    package: Package<'a>,
    kinds: Vec<Kind<'a>>,
    vars: &'a IndexMap<String, Value>,
}

#[derive(Debug, Serialize)]
struct Package<'a> {
    name: &'a str,
    library: String,
    group: &'a str,
    version: &'a str,
    served_versions: &'a [String],
    #[serde(flatten)]
    trimmings: &'a Trimmings,
    workspace: Option<Workspace<'a>>,
    api: &'a str,
    provider: Provider<'a>,
    runtime_path: &'a str,
    own_runtime: bool,
    runtime_package: RuntimePackage,
    helm: bool,
    apply: &'static str,
    large_kinds: bool,
    external: &'a [Target],
    references: Graphs,
    owned: BTreeSet<&'a Target>,
    watches: BTreeSet<Watched>,
    client_crates: BTreeSet<&'a ClientCrate>,
    writes_secrets: bool,
    downloads: bool,
    admin_tests: bool,
    simulable: bool,
    sample: Vec<Value>,
}

#[derive(Debug, Serialize)]
struct Workspace<'a> {
    member: &'a str,
    root: String,
}

#[derive(Debug, Serialize)]
struct Kind<'a> {
    name: &'a str,
    module: String,
    module_ident: String,
    slug: String,
    plural: &'a str,
    #[serde(flatten)]
    aliases: Aliases,
    short_names: &'a [String],
    categories: IndexSet<&'a str>,
    renamed: &'a [Renamed],
    prose: String,
    client: &'a str,
    conventions: Conventions,
    custom: bool,
    client_crate: Option<&'a ClientCrate>,
    doc: &'a str,
    collection: &'a Collection,
    operations: Operations,
    states_operations: bool,
    singleton: bool,
    uuid_ids: bool,
    imports_by_id: bool,
    newest_by: Option<&'a str>,
    layout: Layout,
    notes: IndexMap<&'a str, crd::Node>,
    builtin: &'a Builtin,
    proof: &'static str,
    dependencies: Vec<Reference<'a>>,
    targets: Vec<Referred<'a>>,
    sourced: Vec<Sourced<'a>>,
    givers: Vec<Referred<'a>>,
    states: Option<&'a States>,
    secrecy: &'a Secrecy,
    ready_seconds: u64,
    delete_seconds: u64,
    errors: &'a [ErrorRule],
    #[serde(flatten)]
    own_status: OwnStatus<'a>,
    watches: &'a BTreeSet<Watched>,
    rules: Vec<String>,
    ignorable: BTreeSet<String>,
    emptying: Option<crd::Emptying>,
    object_rules: Vec<crd::Validation>,
    export: Export<'a>,
    simulation: Simulation<'a>,
    schema: Parts<crd::Node>,
    fields: Parts<Vec<FieldRow>>,
    rust: Fragments,
    sample: Vec<Value>,
    tests: Tests,
    cases: Vec<Case>,
    drift: Probe,
}

#[derive(Debug, Serialize)]
struct Reference<'a> {
    #[serde(flatten)]
    dependency: &'a Dependency,
    target_constant: String,
    mutual: bool,
}

#[derive(Debug, Serialize)]
struct Referred<'a> {
    #[serde(flatten)]
    target: &'a Target,
    version: &'a str,
    constant: String,
    owned: bool,
}

#[derive(Debug, Serialize)]
struct Parts<T> {
    spec: T,
    filter: T,
    status: T,
}

impl Parts<Vec<FieldRow>> {
    fn count(&self) -> usize {
        self.spec.len() + self.filter.len() + self.status.len()
    }
}

impl<'a> Root<'a> {
    pub fn new(model: &'a model::Crate) -> Result<Self, Problems> {
        let examples = Examples::new(model);
        let taken = Taken::new(&model.kinds);
        let users = Users::of(&model.kinds);
        let indices: Vec<_> = (0..model.kinds.len()).collect();
        let kinds = parallel::map(&indices, |&index| {
            Kind::new(&model.kinds[index], &examples, &taken, &users, &model.trimmings)
        });
        let kinds = kinds.into_iter().collect::<Result<Vec<_>, _>>()?;
        let versions = model.kinds.first().map(|kind| &*kind.versions);
        let package = Package {
            name: &model.name,
            library: model.name.replace('-', "_"),
            group: &model.group,
            version: versions.map_or(model::API_VERSION, |it| &it.stored),
            served_versions: versions.map_or(&[], |it| &it.further),
            trimmings: &model.trimmings,
            workspace: model.workspace_member.as_deref().map(|member| Workspace {
                member,
                root: Vec::from_iter(member.split('/').map(|_| "..")).join("/"),
            }),
            api: &model.provider.name,
            provider: Provider::new(&model.provider),
            runtime_path: model.runtime_path.as_deref().unwrap_or("runtime"),
            own_runtime: model.runtime_path.is_none(),
            runtime_package: RuntimePackage::of(model),
            helm: model.helm,
            apply: crd::apply_command(&model.kinds),
            large_kinds: kinds.iter().any(|kind| kind.fields.count() > MANY_FIELDS),
            external: &model.external,
            references: Graphs::of(model),
            owned: model.kinds.iter().flat_map(|kind| &kind.owned).collect(),
            client_crates: model.kinds.iter().flat_map(|kind| &kind.client_crate).collect(),
            watches: model.kinds.iter().flat_map(|kind| &kind.watches).copied().collect(),
            writes_secrets: model.kinds.iter().any(|kind| !Output::kept(&kind.outputs).is_empty()),
            downloads: model.kinds.iter().any(|kind| kind.builtin.downloads()),
            admin_tests: kinds.iter().flat_map(|kind| &kind.cases).any(|case| case.admin),
            simulable: model.kinds.iter().all(|kind| kind.client_crate.is_none())
                && kinds
                    .iter()
                    .flat_map(|kind| &kind.cases)
                    .all(|case| examples.stands_alone(case)),
            sample: labelled(examples.sample_of_all(), &model.trimmings),
        };
        Ok(Self { package, kinds, vars: &model.trimmings.vars })
    }
}

impl<'a> Kind<'a> {
    fn new(
        kind: &'a model::Kind,
        examples: &Examples<'_>,
        taken: &Taken<'_>,
        users: &Users<'_>,
        trimmings: &Trimmings,
    ) -> Result<Self, Problem> {
        if let Some(problem) = crd::too_large(kind) {
            return Err(problem);
        }
        let name = kind.name();
        let unprintable = |error| {
            Problem::new(format!("the Rust for {name} does not parse: {error}")).at(["kinds", name])
        };
        let references = kind.dependencies.iter().map(|dependency| Reference {
            dependency,
            target_constant: dependency
                .target
                .as_ref()
                .map_or_else(|| "KindName::SECRET".to_owned(), constant_of),
            mutual: !dependency.filter && kind.mutual.contains(&dependency.wire),
        });
        let targets: BTreeSet<_> = kind.targets().collect();
        let givers: BTreeSet<_> = kind.givers().filter(|it| !targets.contains(it)).collect();
        let referred = |target| Referred {
            target,
            version: kind.versions.of(target),
            constant: constant_of(target),
            owned: kind.owned.contains(target),
        };
        let [spec, filter, status] = rows(kind);
        Ok(Self {
            name,
            module: naming::snake(name),
            module_ident: naming::rust_field(name),
            slug: kind.slug(),
            plural: &kind.target.plural,
            aliases: taken.aliases(kind),
            short_names: &kind.short_names,
            categories: (kind.categories.iter().map(String::as_str))
                .filter(|category| *category != kind.provider.slug)
                .collect(),
            renamed: &kind.renamed,
            prose: naming::prose(name),
            client: &kind.collection.client,
            conventions: kind.conventions,
            custom: kind.custom,
            client_crate: kind.client_crate.as_ref(),
            doc: &kind.doc,
            collection: &kind.collection,
            operations: kind.collection.operations(),
            states_operations: kind.collection.stated.is_some(),
            singleton: kind.is_singleton(),
            uuid_ids: kind.uuid_ids,
            imports_by_id: kind.imports_by_id(),
            newest_by: kind.newest_by.as_deref(),
            layout: kind.layout,
            notes: crd::notes(kind),
            builtin: &kind.builtin,
            proof: kind.proof.describe(),
            dependencies: references.collect(),
            targets: targets.into_iter().map(referred).collect(),
            sourced: sourced::all(kind),
            givers: givers.into_iter().map(referred).collect(),
            states: kind.states.as_ref(),
            secrecy: &kind.secrecy,
            ready_seconds: kind.ready_period.as_secs(),
            delete_seconds: kind.delete_period.as_secs(),
            errors: &kind.errors,
            own_status: OwnStatus::new(kind),
            watches: &kind.watches,
            rules: crd::one_of_message(kind)
                .into_iter()
                .chain(crd::exactly_one_of_messages(kind))
                .chain(kind.choices.unions.get("").map(|it| format!("it {}", it.message)))
                .chain(kind.rules.iter().map(|rule| rule.message.clone()))
                .collect(),
            ignorable: ignorable(kind),
            emptying: crd::emptying(kind),
            object_rules: crd::actions::of_object(kind),
            export: Export::of(kind),
            simulation: Simulation::of(kind, users),
            schema: Parts {
                spec: crd::resource(kind),
                filter: crd::filter(kind),
                status: crd::status(kind),
            },
            fields: Parts { spec, filter, status },
            rust: Fragments::new(kind).map_err(unprintable)?,
            sample: labelled(examples.sample(kind), trimmings),
            tests: examples.unit_tests(kind).into(),
            cases: examples.cases(kind),
            drift: examples.probe(kind),
        })
    }
}

/// Each top-level field and group of the spec, under every name.
fn ignorable(kind: &model::Kind) -> BTreeSet<String> {
    let names = kind.inputs.iter().map(|input| &input.name);
    let today = names.flat_map(|name| name.group.clone().into_iter().chain([name.to_string()]));
    let is_at_top = |it: &&Renamed| it.part == Section::Spec && kind.input(&it.wire).is_some();
    let renamed = kind.renamed.iter().filter(is_at_top);
    today.chain(renamed.flat_map(|it| it.from.iter().map(|old| it.path(old)))).collect()
}

fn labelled(mut manifests: Vec<Value>, Trimmings { labels, .. }: &Trimmings) -> Vec<Value> {
    for manifest in &mut manifests {
        for (key, value) in labels {
            manifest["metadata"]["labels"][key] = value.as_str().into();
        }
    }
    manifests
}
