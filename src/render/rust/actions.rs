//! The fields that are changed by an action.

use proc_macro2::TokenStream;
use quote::quote;
use serde::Serialize;

use super::print::{self, Body, ident};
use super::{convert, literal, update};
use crate::naming;
use crate::stages::config::{Action, JsonText, Method};
use crate::stages::model::kind::{Input, Kind, Operation, Output};

/// The constant and the function that see to one such field.
#[derive(Debug, Serialize)]
pub struct ActionStep {
    /// The field's name on the wire.
    wire: String,
    /// The field's path in `spec.resource`.
    path: String,
    /// The expression for its `Field`.
    field: String,
    function: String,
    constant: String,
    /// The function of `builtin.rs` that takes the place of `function`.
    builtin: Option<String>,
    name: String,
    calls: Vec<Call>,
    /// The reply's field that holds the state, and the states in which the action can be sent.
    from: Option<(String, Vec<String>)>,
    busy: Option<String>,
    confirm: Option<(String, Call)>,
    on_edit_only: bool,
    allowed_by: Option<String>,
    grows_only: bool,
    hint: Option<String>,
    /// Each value and state that is Available only because the spec asks for it.
    asked_states: Vec<[String; 2]>,
    /// `desired` and `actual`.
    pub body: Body,
}

#[derive(Debug, Serialize)]
struct Call {
    operation: Operation,
    /// As a Rust literal.
    body: Option<String>,
    /// The one value that it is for, and what a reply then shows.
    only_for: Option<[String; 2]>,
}

pub fn steps(kind: &Kind) -> syn::Result<Vec<ActionStep>> {
    kind.inputs_with_actions().map(|(input, action)| step(kind, input, action)).collect()
}

fn step(kind: &Kind, input: &Input, action: &Action) -> syn::Result<ActionStep> {
    let call = |path: &Option<String>, body: Option<&JsonText>, only_for| Call {
        operation: Operation::new(
            action.verb.unwrap_or(Method::Post),
            path.as_ref().unwrap_or(&action.path),
        ),
        body: body.map(|body| raw_body(kind, body)),
        only_for,
    };
    let shown = |value: &String, state: &Option<String>| {
        [value.clone(), state.as_ref().unwrap_or(value).clone()]
    };
    let mut calls = Vec::from_iter(action.values.iter().map(|(value, own)| {
        call(&own.path, own.body.as_ref().or(action.body.as_ref()), Some(shown(value, &own.state)))
    }));
    if calls.is_empty() {
        calls.push(call(&None, action.body.as_ref(), None));
    }
    let is_unready = |[_, state]: &[String; 2]| {
        action.is_of_state() && kind.states.as_ref().is_some_and(|it| !it.ready.contains(state))
    };
    let name = naming::snake(&input.name.to_string());
    let is_own = kind.has_own_action(input);
    Ok(ActionStep {
        wire: input.wire.clone(),
        path: input.name.to_string(),
        field: print::expression(update::field(input))?,
        function: format!("sync_{name}"),
        constant: naming::rust_const(&format!("{name}_action")),
        builtin: is_own.then(|| Kind::own_action(input)),
        name: action.name.clone(),
        asked_states: calls
            .iter()
            .filter_map(|it| it.only_for.clone())
            .filter(is_unready)
            .collect(),
        calls,
        from: kind.states.as_ref().map(|it| (it.field.clone(), kind.action_states(action))),
        busy: action.busy.clone(),
        confirm: (action.confirm.as_ref())
            .map(|it| (it.state.clone(), call(&it.path, it.body.as_ref(), None))),
        on_edit_only: action.on_edit_only,
        allowed_by: kind.switch_of(input).map(|switch| switch.name.to_string()),
        grows_only: action.grows_only,
        hint: action.hint.clone(),
        body: Body::new(
            if is_own { Vec::new() } else { values(kind, input, action)? },
            Vec::new(),
        )?,
    })
}

fn values(kind: &Kind, input: &Input, action: &Action) -> syn::Result<Vec<print::Assignment>> {
    let state = kind.states.as_ref().and_then(|it| Output::along(&kind.outputs, &it.field));
    let actual = match state.filter(|_| action.is_of_state()) {
        Some(way) => {
            let state: TokenStream = convert::inner_value(&way, "as_deref").parse()?;
            quote!(&#state)
        }
        None => convert::desired_and_actual(kind, input).map_or(quote!(&()), |(_, it)| it),
    };
    // The wait for a reference is the runtime's to judge.
    let desired = match syn::parse2(convert::desired(kind, input))? {
        syn::Expr::Try(syn::ExprTry { expr, .. }) => quote!(#expr),
        certain => quote!(Ok(#certain)),
    };
    Ok(vec![(ident("desired"), desired), (ident("actual"), actual)])
}

/// `body` as a raw string, with the CRD's names for the fields that it mentions.
fn raw_body(kind: &Kind, body: &JsonText) -> String {
    let mut text = body.0.to_string();
    for input in &kind.inputs {
        text =
            text.replace(&format!("\"{{.{}}}\"", input.wire), &format!("\"{{.{}}}\"", input.name));
    }
    literal::raw(&text)
}
