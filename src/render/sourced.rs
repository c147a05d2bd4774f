//! What templates see of the fields whose values other objects can give.

use serde::Serialize;

use crate::field_path::FieldPath;
use crate::naming;
use crate::stages::config::Addresses;
use crate::stages::model::kind::{Input, Kind, Target};

#[derive(Debug, Serialize)]
pub struct Sourced<'a> {
    /// Its name in the spec.
    field: String,
    constant: String,
    is_reference: bool,
    mutable: bool,
    guard: bool,
    replace: bool,
    addresses: Option<&'a Addresses>,
    givers: Vec<Giver<'a>>,
}

#[derive(Debug, Serialize)]
struct Giver<'a> {
    constant: String,
    target: &'a Target,
    target_constant: String,
    /// Where the spec names the object.
    path: String,
    /// Where that object's status has the value.
    places: &'a [String],
}

pub fn all(kind: &Kind) -> Vec<Sourced<'_>> {
    kind.inputs.iter().filter_map(|input| one(kind, input)).collect()
}

/// The name of the constant that holds a kind's names.
pub fn constant_of(target: &Target) -> String {
    naming::rust_const(&format!("{}_kind", target.name))
}

fn one<'a>(kind: &'a Kind, input: &Input) -> Option<Sourced<'a>> {
    let (sourced, stand_ins) = (kind.sourced(input)?, kind.stand_ins(input));
    let stem = format!("{}_from", naming::snake(&input.name.json));
    let givers = sourced.givers.iter().zip(stand_ins.iter().cycle()).map(|(giver, field)| Giver {
        constant: naming::rust_const(&format!("{stem}_{}", naming::snake(&giver.target.name))),
        target: &giver.target,
        target_constant: constant_of(&giver.target),
        path: FieldPath::segment(&field.name, field.shape.is_list()),
        places: &giver.paths,
    });
    Some(Sourced {
        field: input.name.to_string(),
        constant: naming::rust_const(&stem),
        is_reference: input.reference().is_some(),
        mutable: input.update.is_some(),
        guard: sourced.guard,
        replace: sourced.replace,
        addresses: sourced.addresses.as_ref(),
        givers: givers.collect(),
    })
}
