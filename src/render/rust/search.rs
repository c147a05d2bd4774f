//! The calls that describe a search: for an import, and for a create's lookalikes.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{Assignment, ident};
use super::{convert, declare};
use crate::naming::{self, Scope};
use crate::stages::model::kind::{Criterion, Filter, FilterTest, Input, Kind, Source, TagRule};

/// A method of `Search`, and its arguments.
pub type Call = (&'static str, Vec<TokenStream>);

/// The references that `import` resolves first, and its calls.
pub fn import(kind: &Kind) -> (Vec<Assignment>, Vec<Call>) {
    let (mut lets, mut calls) = (Vec::new(), Vec::new());
    let mut variables = Scope::with(["cx", "filter", "search"]);
    for filter in &kind.filters {
        let (place, copy) = (place(filter), declare::is_copy(&filter.shape));
        match (&filter.test, &filter.reference) {
            (FilterTest::Parent, _) => {}
            (FilterTest::Equals(criterion), Some(to)) => {
                let (variable, constant) = (
                    ident(&variables.claim(naming::rust_field(&filter.wire))),
                    ident(&to.constant),
                );
                let id = argument(kind.input(&filter.wire), &quote!(#variable), true, true);
                calls.push(call(criterion, id));
                lets.push((variable, convert::reference(&quote!(#constant), &place, false, false)));
            }
            (FilterTest::Equals(criterion), None) => {
                let by_value = copy || filter.name.group.is_some();
                calls.push(call(
                    criterion,
                    argument(kind.input(&filter.wire), &place, true, by_value),
                ));
            }
            (FilterTest::Tags { rule, server }, _) => {
                let rule = match rule {
                    TagRule::All => quote!(All),
                    TagRule::Any => quote!(Any),
                    TagRule::NotAll => quote!(NotAll),
                    TagRule::NotAny => quote!(NotAny),
                };
                let method = if *server { "query_tags" } else { "check_tags" };
                calls.push((method, vec![quote!(TagMatch::#rule), quote!(&#place)]));
            }
        }
    }
    (lets, calls)
}

/// The calls of `lookalikes`.
pub fn lookalikes(kind: &Kind) -> Vec<Call> {
    let calls = kind.adoption_key.iter().filter_map(|(wire, criterion)| {
        let input = kind.input(wire)?;
        let field = ident(&input.wire_rust);
        let optional = !input.required && input.source != Source::Name;
        if kind.may_be_blank(input) {
            let given = quote!(Some(request.#field.as_str()).filter(|it| !it.is_empty()));
            return Some(call(criterion, argument(Some(input), &given, true, true)));
        }
        let copy = declare::is_copy(&input.shape);
        Some(call(criterion, argument(Some(input), &quote!(request.#field), optional, copy)))
    });
    calls.collect()
}

fn place(filter: &Filter) -> TokenStream {
    let field = ident(&filter.name.rust());
    let copy = declare::is_copy(&filter.shape);
    match filter.name.group.as_deref().map(|group| ident(&naming::rust_field(group))) {
        None => quote!(filter.#field),
        Some(group) if copy => quote!(filter.#group.as_ref().and_then(|group| group.#field)),
        Some(group) => quote!(filter.#group.as_ref().and_then(|group| group.#field.clone())),
    }
}

fn argument(
    input: Option<&Input>,
    place: &TokenStream,
    optional: bool,
    by_value: bool,
) -> TokenStream {
    match input.filter(|it| !it.shape.is_collection()).and_then(convert::normalizer) {
        Some(method) if optional => quote!(#place.as_deref().map(str::#method)),
        Some(method) => quote!(#place.#method()),
        None if by_value => place.clone(),
        None => quote!(&#place),
    }
}

fn call(criterion: &Criterion, value: TokenStream) -> Call {
    let field = criterion.field.to_string();
    match &criterion.parameter {
        Some(parameter) if *parameter == field => ("query", vec![quote!(#field), value]),
        Some(parameter) => ("query_as", vec![quote!(#parameter), quote!(#field), value]),
        None => ("check", vec![quote!(#field), value]),
    }
}
