//! The model as release 0.1 showed it.

pub mod crd;
pub mod examples;
pub mod kind;
mod restore;

pub use self::kind::{Kind, Target};
use super::View;
use super::catalog::{Catalog, Provider};
use super::config::{Config, KindSettings};
use crate::problem::{Problem, Problems};
use crate::stages::derive::explain;
pub use crate::stages::derive::explain::{Explanation, FieldRow};
use crate::stages::model as real;
pub use crate::stages::model::{
    API_VERSION, Builtin, Candidate, DEFAULT_GROUP, Identity, Level, Notice,
};

pub mod shape {
    pub use crate::stages::model::kind::shape::{
        Enum, List, Name, Object, Property, Shape, list, properties,
    };
}

view! {
    #[derive(Debug, Clone)]
    Crate for real::Crate {
        name: String,
        provider: Provider as view,
        group: String,
        runtime_path: Option<String>,
        helm: bool,
        kinds: Vec<Kind> as view,
        external: Vec<Target>,
        borrowed: Vec<Kind> as view,
        notices: Vec<Notice>,
    }
    and { trimmings: Default::default(), workspace_member: None, }
    then with_known_givers
}

/// A kind by itself cannot tell which of those that give it values the crate knows, or where.
fn with_known_givers(mut model: real::Crate) -> real::Crate {
    let known = model.kinds.iter().map(|kind| &kind.target).chain(&model.external);
    let known = Vec::from_iter(known.cloned());
    for kind in &mut model.kinds {
        for sourced in &mut kind.sourced {
            sourced.givers.retain_mut(|giver| {
                let found = known.iter().find(|it| it.name == giver.target.name);
                found.inspect(|it| giver.target.clone_from(it)).is_some()
            });
        }
        kind.sourced.retain(|it| !it.givers.is_empty());
    }
    model
}

pub fn build(catalog: &Catalog, config: &Config) -> Result<Crate, Problems> {
    Ok(Crate::of(&real::build(&catalog.real(), &config.real())?))
}

pub fn identify(
    catalog: &Catalog,
    kind: &str,
    client: Option<&str>,
    resource: Option<&str>,
) -> Result<Identity, Vec<Problem>> {
    real::identify(&catalog.real(), kind, client, resource)
}

pub fn explain(
    catalog: &Catalog,
    identity: &Identity,
    settings: Option<&KindSettings>,
) -> Result<Explanation, Problems> {
    explain::explain(&catalog.real(), identity, settings.map(View::real).as_ref())
}

pub fn rows(kind: &Kind) -> [Vec<FieldRow>; 3] {
    explain::rows(&kind.real())
}
