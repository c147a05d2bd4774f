//! Objects for tests and samples, with the objects that they depend on.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Examples;
use super::step::ObjectRef;
use super::values::{self, Maker, Round, Values};
use crate::stages::catalog::Login;
use crate::stages::config::Layout;
use crate::stages::model::OUTPUT_SECRET;
use crate::stages::model::kind::{Input, Kind, Output, Reference, Source};

/// One custom resource.
#[derive(Debug, Clone)]
pub struct Object<'a> {
    pub kind: &'a Kind,
    pub name: String,
    pub body: Body,
    /// The name of its credentials Secret.
    pub credentials: String,
    /// The Secrets that its fields name: name, key and value.
    pub secrets: Vec<(String, String, String)>,
}

/// What an object asks for.
#[derive(Debug, Clone)]
pub enum Body {
    /// A managed resource.
    Resource(Values),
    /// An import by filter.
    Filter(Values),
}

/// Which entry of `clouds.yaml` to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cloud {
    Member,
    Admin,
}

/// Objects that fit together, all named after one prefix: at most one of each kind, and those that
/// single references ask for.
pub struct Family<'a> {
    examples: &'a Examples<'a>,
    case: String,
    prefix: String,
    /// By the ending of their names. What others depend on comes first.
    members: IndexMap<String, Object<'a>>,
    /// The endings of the members that are being made.
    making: Vec<String>,
}

impl<'a> Family<'a> {
    pub fn new(examples: &'a Examples<'a>, case: &str, prefix: &str) -> Self {
        Self {
            examples,
            case: case.to_owned(),
            prefix: prefix.to_owned(),
            members: IndexMap::new(),
            making: Vec::new(),
        }
    }

    fn name_of(&self, ending: &str) -> String {
        format!("{}-{ending}", self.prefix)
    }

    /// Calls `make` with the maker of the values of the object `name`.
    pub fn with_maker<T>(&self, name: &str, make: impl FnOnce(&Maker<'_>) -> T) -> T {
        let refer = |input: &Input, to: &Reference| {
            (input.required || self.examples.can_use(to)).then(|| self.name_of(&ending(to)))
        };
        make(&Maker { case: &self.case, name, family: &self.prefix, refer: &refer })
    }

    /// An object with what a create needs and the inputs that `also` picks. It does not join the
    /// family, but what it depends on does.
    pub fn object(
        &mut self,
        kind: &'a Kind,
        name: &str,
        also: impl Fn(&Input) -> bool,
    ) -> Object<'a> {
        let spec = self.with_maker(name, |maker| maker.spec(kind, also, |_| Round::First));
        self.adopt(kind, name, spec)
    }

    /// Like [`Family::object`], but differing from it wherever two resources must.
    pub fn sibling(
        &mut self,
        kind: &'a Kind,
        name: &str,
        also: impl Fn(&Input) -> bool,
    ) -> Object<'a> {
        let round = |input: &Input| {
            if kind.test.unique.contains(&input.wire) { Round::Second } else { Round::First }
        };
        let spec = self.with_maker(name, |maker| maker.spec(kind, also, round));
        self.adopt(kind, name, spec)
    }

    /// An object with this spec. What it depends on joins the family.
    pub fn adopt(&mut self, kind: &'a Kind, name: &str, mut spec: Values) -> Object<'a> {
        let (mut secrets, mut handed_on) = (Vec::new(), Vec::new());
        for (input, value) in values::set_inputs(&kind.inputs, &spec) {
            match (&input.source, value.as_str()) {
                (Source::Reference(to), _) => {
                    self.add_target(to);
                    to.test_needs.iter().for_each(|kind| self.add(kind));
                }
                (Source::Secret { key, .. }, _)
                    if let Some(output) = self.output_for(kind, input, key) =>
                {
                    handed_on.push((&input.name, output));
                }
                (Source::Secret { key, .. }, Some(secret)) => {
                    secrets.push((
                        secret.to_owned(),
                        key.clone(),
                        self.with_maker(name, |maker| maker.secret(input)),
                    ));
                }
                _ => {}
            }
        }
        handed_on.into_iter().for_each(|(name, output)| values::put(&mut spec, name, output));
        Object { secrets, ..Object::new(kind, name, Body::Resource(spec)) }
    }

    /// The output Secret that has a top-level `secret`: that of a required reference with the same
    /// `key`. Accepting an offer takes the key that the offer gave, and no made-up one.
    fn output_for(&mut self, kind: &'a Kind, secret: &Input, key: &str) -> Option<Value> {
        kind.inputs.iter().find(|input| std::ptr::eq(*input, secret))?;
        let required = kind.inputs.iter().filter(|input| input.required);
        let to = required.filter_map(Input::reference).find(|to| {
            let target = self.examples.kinds.get(to.kind.as_str());
            target.is_some_and(|it| Output::kept(&it.outputs).iter().any(|(_, own)| *own == key))
        })?;
        self.add_target(to);
        self.member(to)?.output_secret()
    }

    /// Makes sure that the family has the usual object of `kind`.
    pub fn add(&mut self, kind: &str) {
        self.add_member(kind, kind.to_lowercase(), |family, kind, name| {
            family.object(kind, name, |input| kind.test.as_dependency.contains(&input.wire))
        });
    }

    /// Makes sure that the family has the object that a reference names.
    pub fn add_target(&mut self, to: &Reference) {
        let Some(own) = &to.test_object else {
            return self.add(&to.kind);
        };
        self.add_member(&to.kind, ending(to), |family, kind, name| {
            if let Some(filter) = &own.filter {
                return Object::new(kind, name, Body::Filter(filter.clone()));
            }
            let is_given = |input: &Input| own.resource.contains_key(&input.name.to_string());
            let spec = family.with_maker(name, |maker| {
                let mut spec = maker.spec(kind, is_given, |_| Round::First);
                spec.extend(
                    own.resource
                        .iter()
                        .map(|(key, value)| (key.clone(), maker.filled_value(value))),
                );
                spec
            });
            family.adopt(kind, name, spec)
        });
    }

    fn add_member(
        &mut self,
        kind: &str,
        ending: String,
        make: impl FnOnce(&mut Self, &'a Kind, &str) -> Object<'a>,
    ) {
        let Some(&kind) = self.examples.kinds.get(kind) else {
            return;
        };
        if !self.members.contains_key(&ending) && !self.making.contains(&ending) {
            let name = self.name_of(&ending);
            self.making.push(ending.clone());
            let member = make(self, kind, &name);
            self.making.pop();
            self.members.insert(ending, member);
        }
    }

    /// The object that a reference names.
    pub fn member(&self, to: &Reference) -> Option<&Object<'a>> {
        self.members.get(&ending(to))
    }

    pub fn members(&self) -> Vec<Object<'a>> {
        self.members.values().cloned().collect()
    }

    /// Whether `object` names the member `target`, directly or through others.
    pub fn leads_to(&self, object: &Object<'a>, target: &Object<'a>) -> bool {
        // Members only name earlier members, so one pass in order finds them all.
        let mut affected = vec![&target.name];
        let names_any = |object: &Object<'_>, names: &[&String]| {
            object.references().any(|(_, to)| names.contains(&&self.name_of(&ending(to))))
        };
        for member in self.members.values() {
            if names_any(member, &affected) {
                affected.push(&member.name);
            }
        }
        names_any(object, &affected)
    }
}

/// What the name of the object that a reference names ends with.
fn ending(to: &Reference) -> String {
    to.test_object.as_ref().map_or_else(|| to.kind.to_lowercase(), |own| own.name.clone())
}

impl<'a> Object<'a> {
    pub fn new(kind: &'a Kind, name: &str, body: Body) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            body,
            credentials: kind.provider.secret.clone(),
            secrets: Vec::new(),
        }
    }

    /// Its `spec.resource`, or its filter.
    pub fn values(&self) -> &Values {
        let (Body::Resource(values) | Body::Filter(values)) = &self.body;
        values
    }

    /// Sets a field of its `spec.resource`, or of its filter.
    pub fn set(&mut self, input: &Input, value: Value) {
        let (Body::Resource(values) | Body::Filter(values)) = &mut self.body;
        values::put(values, &input.name, value);
    }

    /// The value that a top-level input has in the cloud.
    pub fn value(&self, input: &Input) -> Option<Value> {
        let fallback = || {
            if input.source == Source::Name {
                Some(self.name.as_str().into())
            } else {
                input.default.clone()
            }
        };
        values::get(self.values(), &input.name).cloned().or_else(fallback)
    }

    /// The name of its output Secret, if it has one.
    pub fn output_secret(&self) -> Option<Value> {
        self.value(self.kind.input(OUTPUT_SECRET)?)
    }

    /// The references that its `spec.resource` sets.
    pub fn references(&self) -> impl Iterator<Item = (&'a Input, &'a Reference)> {
        let set = values::set_inputs(&self.kind.inputs, self.values()).into_iter();
        set.filter_map(|(input, _)| Some((input, input.reference()?)))
    }

    /// The least rights with which it can be created.
    pub fn cloud(&self) -> Cloud {
        let set = values::set_inputs(&self.kind.inputs, self.values());
        if self.kind.test.admin || set.iter().any(|(input, _)| input.test_admin) {
            Cloud::Admin
        } else {
            Cloud::Member
        }
    }

    pub fn reference(&self) -> ObjectRef {
        let api_version = self.kind.versions.api_version(&self.kind.target);
        ObjectRef { api_version, kind: self.kind.name().to_owned(), name: self.name.clone() }
    }

    /// What `kubectl` calls it.
    pub fn kubectl_name(&self) -> String {
        format!("{}.{}/{}", self.kind.target.plural, self.kind.target.group, self.name)
    }

    /// Its manifest, without the Secrets that it names.
    pub fn manifest(&self, cloud: Cloud) -> Value {
        let mut credentials = json!({ "secretName": self.credentials });
        if self.kind.provider.login == Login::Keystone {
            credentials["cloudName"] =
                if cloud == Cloud::Admin { "openstack-admin" } else { "openstack" }.into();
        }
        let mut spec = json!({ "cloudCredentialsRef": credentials });
        match &self.body {
            Body::Resource(resource) if self.kind.layout == Layout::Bare => {
                spec = resource.clone().into()
            }
            Body::Resource(resource) => spec["resource"] = resource.clone().into(),
            Body::Filter(filter) => {
                spec["managementPolicy"] = "unmanaged".into();
                spec["import"] = json!({ "filter": filter });
            }
        }
        self.reference().manifest("spec", spec)
    }

    /// The manifests of the Secrets that its fields name.
    pub fn secret_manifests(&self) -> impl Iterator<Item = Value> {
        self.secrets.iter().map(|(name, key, value)| {
            ObjectRef::secret(name).manifest("stringData", json!({ key: value }))
        })
    }
}
