//! Valid objects of each kind, and what must become of them: samples, kuttl cases and Rust tests.

mod actions;
mod drift;
mod expect;
mod imports;
mod lifecycle;
mod object;
mod reply;
mod samples;
mod searches;
mod secrets;
mod step;
mod unit;
mod validation;
mod values;
mod wire;

use std::collections::BTreeMap;

pub use drift::{Drift, Probe};
pub use searches::SearchTest;
use serde_json::Value;
pub use step::{Case, Command, ObjectRef, ResourceRef, Step};
pub use unit::UnitTests;
pub use wire::Call;

use self::values::{Maker, Round};
use crate::stages::model::kind::{Dependency, Input, Reference};
use crate::stages::model::{Crate, Kind};

/// Makes the examples of one crate.
#[derive(Debug)]
pub struct Examples<'a> {
    kinds: BTreeMap<&'a str, &'a Kind>,
    served: &'a [Kind],
}

impl<'a> Examples<'a> {
    /// Examples of the kinds that `model` serves.
    pub fn new(model: &'a Crate) -> Self {
        let kinds = model.kinds.iter().chain(&model.borrowed).map(|kind| (kind.name(), kind));
        Self { kinds: kinds.collect(), served: &model.kinds }
    }

    /// Each of ORC's seven scenarios that makes sense for `kind`, and one for its CRD's rules.
    pub fn cases(&self, kind: &'a Kind) -> Vec<Case> {
        let scenarios = [
            lifecycle::create_minimal,
            lifecycle::create_full,
            lifecycle::update,
            imports::import,
            imports::import_error,
            lifecycle::dependency,
            imports::import_dependency,
            validation::validation,
        ];
        let is_parent = |dependency: &Dependency| dependency.parent;
        if kind.is_singleton() && !kind.dependencies.iter().any(is_parent) {
            // Cases run at once, and only one object can have the resource.
            let one = lifecycle::update(self, kind).or_else(|| lifecycle::create_full(self, kind));
            return one.into_iter().chain(validation::validation(self, kind)).collect();
        }
        scenarios.into_iter().filter_map(|scenario| scenario(self, kind)).collect()
    }

    /// Whether `case` needs no kind that another manager serves.
    pub fn stands_alone(&self, case: &Case) -> bool {
        let objects = case.steps.iter().flat_map(|step| &step.dependencies);
        let mut kinds = objects.filter_map(|object| object["kind"].as_str());
        kinds.all(|kind| kind == "Secret" || self.is_served(kind))
    }

    /// The catalog offers references to kinds that the cluster may well lack.
    fn can_use(&self, to: &Reference) -> bool {
        to.wanted || to.owns.iter().chain([&to.kind]).all(|kind| self.is_served(kind))
    }

    fn is_served(&self, kind: &str) -> bool {
        self.served.binary_search_by(|served| served.name().cmp(kind)).is_ok()
    }
}

/// A valid value for `input` in the object `{name}`. `refer` names the object of a reference.
pub fn any_value(input: &Input, refer: &dyn Fn(&Input) -> String) -> Option<Value> {
    let refer = |input: &Input, _: &Reference| Some(refer(input));
    let maker = Maker { case: "unknown", name: "{name}", family: "unknown", refer: &refer };
    maker.value(&Input { required: true, ..input.clone() }, Round::First)
}
