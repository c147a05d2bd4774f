//! The updates that have calls of their own.

use proc_macro2::TokenStream;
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
        let keep = calls.keep_others_if.as_ref().map(|wire| (ident("keep"), keeps(kind, wire)));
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

/// Whether other people's items are spared, by the input `switch`.
fn keeps(kind: &Kind, switch: &str) -> TokenStream {
    let Some(switch) = kind.input(switch) else { return quote!(true) };
    let field = ident(&switch.name.rust());
    match switch.shape.is_list() {
        true => quote!(!spec.#field.is_empty()),
        false => quote!(spec.#field == Some(true)),
    }
}
