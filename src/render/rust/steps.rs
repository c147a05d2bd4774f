//! The updates that have calls of their own.

use quote::quote;
use serde::Serialize;

use super::print::{self, Body, ident};
use super::{convert, update};
use crate::naming;
use crate::stages::config::{Changes, Items};
use crate::stages::model::kind::{Input, Kind, Operation, Route};

/// The function that keeps one field's items as the spec has them.
#[derive(Debug, Serialize)]
pub struct ItemStep {
    /// The field's name on the wire.
    wire: String,
    /// The expression for its `Field`.
    field: String,
    /// The function's name.
    function: String,
    /// The name of the constant that holds the calls.
    constant: String,
    calls: Items,
    /// What replaces `calls`, if one call takes a list of changes.
    changes: Option<(Operation, Changes)>,
    /// The type of the desired items, which inference cannot find.
    ty: String,
    /// `desired` and `actual`, then `keep` if the spec can spare other items.
    pub body: Body,
}

pub fn item_steps(kind: &Kind) -> syn::Result<Vec<ItemStep>> {
    let step = |input: &Input| {
        let Some(Route::Items(calls)) = input.route() else { return None };
        let (desired, actual) = convert::desired_and_actual(kind, input)?;
        let switch = calls.keep_others_if.as_ref().and_then(|wire| kind.input(wire));
        let keep = switch
            .map(|input| ident(&input.name.rust()))
            .map(|field| (ident("keep"), quote!(spec.#field == Some(true))));
        let values =
            [(ident("desired"), desired), (ident("actual"), actual)].into_iter().chain(keep);
        let name = naming::snake(&input.name.json);
        let printed = Body::new(values.collect(), Vec::new())
            .and_then(|body| Ok((body, print::expression(update::field(input))?)));
        Some(printed.map(|(body, field)| ItemStep {
            wire: input.wire.clone(),
            field,
            function: format!("sync_{name}"),
            constant: naming::rust_const(&format!("{name}_calls")),
            calls: (**calls).clone(),
            changes: kind.changes_to(&input.wire),
            ty: match input.shape.object() {
                Some(object) => format!("Vec<wire::{}>", object.wire_type_name),
                None => String::new(),
            },
            body,
        }))
    };
    kind.inputs.iter().filter_map(step).collect()
}
