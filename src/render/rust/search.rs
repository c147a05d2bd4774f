//! The expressions that describe a search: for an import, and for a create's lookalikes.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::ident;
use super::{convert, declare};
use crate::model::kind::{Criterion, Filter, FilterTest, Input, Kind, Source, TagRule};
use crate::naming;

/// The body of `import`.
pub fn import(kind: &Kind) -> TokenStream {
    let calls = kind.filters.iter().filter_map(|filter| match &filter.test {
        FilterTest::Parent => None,
        FilterTest::Equals(criterion) => Some(call(criterion, &filter_value(kind, filter))),
        FilterTest::Tags { rule, server } => {
            let method = if *server {
                quote!(query_tags)
            } else {
                quote!(check_tags)
            };
            let rule = match rule {
                TagRule::All => quote!(All),
                TagRule::Any => quote!(Any),
                TagRule::NotAll => quote!(NotAll),
                TagRule::NotAny => quote!(NotAny),
            };
            let field = ident(&filter.name.rust());
            Some(quote!(.#method(TagMatch::#rule, &filter.#field)))
        }
    });
    let calls: Vec<_> = calls.collect();
    if calls.is_empty() {
        quote!(Ok(Search::new()))
    } else {
        quote!(let search = Search::new() #(#calls)*; Ok(search))
    }
}

/// The body of `lookalikes`.
pub fn lookalikes(kind: &Kind) -> TokenStream {
    let calls = kind.adoption_key.iter().filter_map(|(wire, criterion)| {
        let input = kind.input(wire)?;
        let field = ident(&input.wire_rust);
        let optional = !input.required && input.source != Source::Name;
        Some(call(
            criterion,
            &argument(
                Some(input),
                &quote!(request.#field),
                optional,
                declare::is_copy(&input.shape),
            ),
        ))
    });
    quote!(Search::new() #(#calls)*)
}

fn filter_value(kind: &Kind, filter: &Filter) -> TokenStream {
    let field = ident(&filter.name.rust());
    let copy = declare::is_copy(&filter.shape);
    let place = match filter
        .name
        .group
        .as_deref()
        .map(|group| ident(&naming::rust_field(group)))
    {
        None => quote!(filter.#field),
        Some(group) if copy => quote!(filter.#group.as_ref().and_then(|group| group.#field)),
        Some(group) => quote!(filter.#group.as_ref().and_then(|group| group.#field.clone())),
    };
    match &filter.reference {
        Some(to) => convert::reference(&to.constant, &place, false, false),
        None => argument(
            kind.input(&filter.wire),
            &place,
            true,
            copy || filter.name.group.is_some(),
        ),
    }
}

fn argument(
    input: Option<&Input>,
    place: &TokenStream,
    optional: bool,
    by_value: bool,
) -> TokenStream {
    match input.and_then(convert::normalizer) {
        Some(method) if optional => quote!(#place.as_deref().map(str::#method)),
        Some(method) => quote!(#place.#method()),
        None if by_value => place.clone(),
        None => quote!(&#place),
    }
}

fn call(criterion: &Criterion, value: &TokenStream) -> TokenStream {
    let field = criterion.field.to_string();
    match &criterion.parameter {
        Some(parameter) if *parameter == field => quote!(.query(#field, #value)),
        Some(parameter) => quote!(.query_as(#parameter, #field, #value)),
        None => quote!(.check(#field, #value)),
    }
}
