//! The expressions that compare a spec with a resource.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{Assignment, ident};
use super::{convert, literal};
use crate::stages::config::OnRemove;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Input, Kind, Padding, Send, Source, Update};

/// The string formats whose values a server may respell as it does any address.
const ADDRESS_FORMATS: &[&str] = &["cidr", "ipv4", "ipv6", "mac"];

/// The fields of an update's body.
pub fn request(kind: &Kind) -> Vec<Assignment> {
    let field =
        |(input, update): (&Input, _)| Some((ident(&input.wire_rust), patch(kind, input, update)?));
    let withheld = kind.withheld.iter().filter(|input| input.update.is_some());
    kind.updated_in_body().filter_map(field).chain(withheld.map(convert::unset)).collect()
}

/// A `Fixed` for each immutable input that a create takes and a reply shows.
pub fn fixed(kind: &Kind) -> Vec<Assignment> {
    let is_fixed = |input: &&Input| {
        input.update.is_none()
            && input.create != Send::Never
            && !input.ignores_changes
            && !input.flatten
            && input.wire != kind.collection.id_field
            && !kind.collection.parents.contains(&input.wire)
    };
    let fixed = |input: &Input| {
        let (path, key, place) =
            (input.name.to_string(), &input.wire, input.echo.as_ref()?.to_string());
        let elsewhere = (place != *key).then(|| quote!(.shown_at(#place)));
        Some((ident(&input.wire_rust), quote!(Fixed::new(#path, #key) #elsewhere)))
    };
    kind.inputs.iter().filter(is_fixed).filter_map(fixed).collect()
}

/// The `Field` of a top-level input, set up to compare it.
pub fn field(input: &Input) -> TokenStream {
    let path = input.name.to_string();
    let implied = (input.source == Source::Name).then(|| quote!(.implied()));
    let format = input.limits().and_then(|limits| limits.format.as_deref());
    let is_address = format.is_some_and(|format| ADDRESS_FORMATS.contains(&format));
    let addresses = is_address.then(|| quote!(.addresses()));
    quote!(cx.field(#path) #implied #addresses)
}

/// What an update sends for one input.
fn patch(kind: &Kind, input: &Input, update: &Update) -> Option<TokenStream> {
    if let Source::Secret { constant, key } = &input.source {
        let (constant, field) = (ident(constant), ident(&input.name.rust()));
        let name = if input.required {
            quote!(Some(&spec.#field))
        } else {
            quote!(spec.#field.as_deref())
        };
        return Some(quote!(cx.changed_secret(&#constant, #name, #key)?));
    }
    let (mut desired, actual) = convert::desired_and_actual(kind, input)?;
    let always_set = input.required || input.source == Source::Name;
    if kind.waivers.contains_key(&input.wire) && input.normalize.is_some() {
        desired = quote!((#desired));
    }
    if let Some(method) = convert::normalizer(input) {
        desired = if input.shape.is_collection() {
            quote!(#desired.iter().map(|text| text.#method()).collect::<Vec<_>>())
        } else if always_set {
            quote!(#desired.#method())
        } else {
            quote!(#desired.map(|text| text.#method()))
        };
    }
    let mut field = field(input);
    let unshown = kind.secrecy.unshown(&input.wire);
    if !unshown.is_empty() {
        field.extend(quote!(.unshown(&[#(#unshown),*])));
        for inner in input.flattened() {
            if let Source::Secret { constant, key } = &inner.source {
                let constant = ident(constant);
                field.extend(quote!(.holding(&#constant, #key)));
            }
        }
    }
    let is_map = matches!(input.shape, Shape::Map(_));
    if update.exact {
        field.extend(if is_map { quote!(.whole()) } else { quote!(.ordered()) });
    }
    match kind.padding(input) {
        Some(Padding::Kept) => return Some(quote!(#field.among_others(#desired, #actual))),
        Some(Padding::Tolerated) => field.extend(quote!(.server_adds())),
        None => {}
    }
    if kind.is_reset_by_null(input) {
        field.extend(quote!(.defaulted()));
    }
    let value = if is_map && !update.exact { quote!(entries) } else { quote!(value) };
    Some(match (&update.on_remove, input.shape.is_collection()) {
        _ if kind.may_be_blank(input) => {
            quote!(#field.or_keep(Some(#desired).filter(|it| !it.is_empty()), #actual))
        }
        _ if kind.waivers.contains_key(&input.wire) => {
            quote!(#field.implied().value(#desired, #actual))
        }
        _ if always_set => quote!(#field.#value(#desired, #actual)),
        (OnRemove::Empty | OnRemove::Set(_), true) => quote!(#field.#value(#desired, #actual)),
        (OnRemove::Keep, true) => quote!(#field.or_keep(Some(#desired), #actual)),
        (OnRemove::Null, true) => quote!(#field.or_clear(Some(#desired), #actual)),
        (OnRemove::Keep, false) => quote!(#field.or_keep(#desired, #actual)),
        (OnRemove::Null, false) => quote!(#field.or_clear(#desired, #actual)),
        (OnRemove::Empty, false) => quote!(#field.value(#desired.unwrap_or_default(), #actual)),
        (OnRemove::Set(value), false) => {
            let literal = literal::scalar(&input.shape, value);
            let owned = matches!(input.shape, Shape::String(_)).then(|| quote!(.to_owned()));
            quote!(#field.or_reset(#desired, #literal #owned, #actual))
        }
    })
}
