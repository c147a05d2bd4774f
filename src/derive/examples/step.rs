//! A kuttl case: what each step does, and what must hold after it.

use serde::Serialize;
use serde_json::{Value, json};

use super::object::{Cloud, Object};
use crate::naming;
use crate::stages::catalog::{Login, Provider};
use crate::stages::model::Kind;

/// One directory of kuttl steps.
#[derive(Debug, Clone, Serialize)]
pub struct Case {
    /// `loadbalancer-create-minimal`
    pub name: String,
    /// `create-minimal`
    pub scenario: &'static str,
    /// Whether it needs an administrator's credentials.
    pub admin: bool,
    /// Its steps, in order.
    pub steps: Vec<Step>,
}

/// One step. kuttl deletes, runs commands, applies, and then waits for the rest to hold.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Step {
    /// `00`
    pub number: String,
    /// What it shows, as a sentence.
    pub summary: String,
    /// Objects to delete, waiting until they have gone.
    pub delete: Vec<ObjectRef>,
    /// Commands to run.
    pub commands: Vec<Command>,
    /// Manifests of what the objects under test depend on.
    pub dependencies: Vec<Value>,
    /// Manifests of the objects under test.
    pub resources: Vec<Value>,
    /// Parts of objects that must exist.
    pub asserts: Vec<Value>,
    /// The objects that `checks` speak of.
    pub refs: Vec<ResourceRef>,
    /// CEL expressions that must hold.
    pub checks: Vec<String>,
    /// Objects that must not exist.
    pub absent: Vec<ObjectRef>,
}

/// Something for kuttl to run.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Command {
    /// A command line, which kuttl gives the case's namespace.
    Namespaced {
        /// The line.
        command: String,
        /// Always true.
        namespaced: bool,
    },
    /// A shell script.
    Script {
        /// Its text.
        script: String,
    },
}

/// An object in the case's namespace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectRef {
    /// Its group and version.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// Its name.
    pub name: String,
}

/// An object, and what CEL calls it.
#[derive(Debug, Clone, Serialize)]
pub struct ResourceRef {
    /// The object.
    #[serde(flatten)]
    pub object: ObjectRef,
    /// Its variable.
    #[serde(rename = "ref")]
    pub variable: String,
}

/// A case that is being written.
pub struct Script<'a> {
    pub name: String,
    scenario: &'static str,
    provider: &'a Provider,
    steps: Vec<Draft<'a>>,
}

/// A step whose objects do not know yet which credentials the case needs.
#[derive(Default)]
pub struct Draft<'a> {
    pub step: Step,
    pub dependencies: Vec<Object<'a>>,
    pub resources: Vec<Object<'a>>,
    /// What names in the case start with, and variables need not.
    prefix: String,
}

impl<'a> Script<'a> {
    pub fn new(kind: &'a Kind, scenario: &'static str) -> Self {
        Self {
            name: format!("{}-{scenario}", kind.slug()),
            scenario,
            provider: &kind.provider,
            steps: Vec::new(),
        }
    }

    /// Starts the next step. The first makes the credentials Secret.
    pub fn step(&mut self, summary: &str) -> &mut Draft<'a> {
        let index = self.steps.len();
        let step =
            Step { number: format!("{index:02}"), summary: summary.to_owned(), ..Step::default() };
        self.steps.push(Draft { step, prefix: self.name.clone(), ..Draft::default() });
        if index == 0 {
            self.steps[0].create_credentials(self.provider, &self.provider.secret);
        }
        &mut self.steps[index]
    }

    /// The least rights with which the steps so far can run.
    pub fn cloud(&self) -> Cloud {
        let objects =
            self.steps.iter().flat_map(|draft| draft.dependencies.iter().chain(&draft.resources));
        objects.map(Object::cloud).max().unwrap_or(Cloud::Member)
    }

    pub fn finish(self) -> Case {
        let cloud = self.cloud();
        let steps =
            self.steps.into_iter().map(|Draft { mut step, dependencies, resources, .. }| {
                step.dependencies.extend(
                    dependencies.iter().chain(&resources).flat_map(Object::secret_manifests),
                );
                step.dependencies.extend(dependencies.iter().map(|object| object.manifest(cloud)));
                step.resources.extend(resources.iter().map(|object| object.manifest(cloud)));
                step
            });
        Case {
            name: self.name,
            scenario: self.scenario,
            admin: cloud == Cloud::Admin,
            steps: steps.collect(),
        }
    }
}

impl Draft<'_> {
    pub fn kubectl(&mut self, arguments: &str) {
        self.step.commands.push(Command::Namespaced {
            command: format!("kubectl {arguments}"),
            namespaced: true,
        });
    }

    pub fn create_credentials(&mut self, provider: &Provider, name: &str) {
        let source = match provider.login {
            Login::Key { .. } | Login::Client => "--from-file=${E2E_KUTTL_CREDENTIALS}",
            Login::Keystone => {
                "--from-file=clouds.yaml=${E2E_KUTTL_OSCLOUDS} ${E2E_KUTTL_CACERT_OPT}"
            }
        };
        self.kubectl(&format!("create secret generic {name} {source}"));
    }

    /// The CEL variable for an object.
    pub fn variable(&mut self, object: ObjectRef) -> String {
        if let Some(known) = self.step.refs.iter().find(|known| known.object == object) {
            return known.variable.clone();
        }
        let own = object.name.strip_prefix(&self.prefix).filter(|_| object.kind != "Secret");
        let name = naming::field(
            own.map_or(&object.kind, |rest| if rest.is_empty() { "subject" } else { rest }),
        );
        let mut scope =
            naming::Scope::with(self.step.refs.iter().map(|known| known.variable.clone()));
        // CEL has words of its own, types among them.
        let is_taken = naming::cel(&name) != name
            || ["type", "list", "map", "string", "int"].contains(&name.as_str());
        let variable = scope.claim(if is_taken { format!("{name}Object") } else { name });
        self.step.refs.push(ResourceRef { object, variable: variable.clone() });
        variable
    }
}

impl ObjectRef {
    pub(super) fn secret(name: &str) -> Self {
        Self { api_version: "v1".to_owned(), kind: "Secret".to_owned(), name: name.to_owned() }
    }

    /// The object with one part beside its metadata.
    pub(super) fn manifest(&self, part: &str, value: Value) -> Value {
        json!({ "apiVersion": self.api_version, "kind": self.kind, "metadata": { "name": self.name }, part: value })
    }
}
