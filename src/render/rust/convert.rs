//! The expressions that turn a spec into requests, and a reply into a status.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::declare::{self, Side};
use super::literal;
use super::print::ident;
use crate::config::{Normalize, OnRemove};
use crate::model::kind::{Input, Kind, Output, Send, Source, Update};
use crate::model::shape::{self, Name, Property, Shape};
use crate::naming;

/// The body of `create_request`.
pub fn create_request(kind: &Kind) -> TokenStream {
    let fields = request_fields(
        kind.inputs
            .iter()
            .filter(|input| input.create != Send::Never),
        Side::Crd,
    );
    quote!(Ok(wire::Create { #fields }))
}

/// The body of `update_request`, if an update has fields.
pub fn update_request(kind: &Kind) -> Option<TokenStream> {
    let fields = kind.updated_in_body().filter_map(|(input, update)| {
        let (name, patch) = (ident(&input.wire_rust), patch(kind, input, update)?);
        Some(quote!(#name: #patch))
    });
    let fields: Vec<_> = fields.collect();
    (!fields.is_empty()).then(|| quote!(Ok(wire::Update { #(#fields),* })))
}

/// The body of `status`.
pub fn status(kind: &Kind) -> TokenStream {
    let echoes = kind.echoes.iter().map(|echo| {
        let accessor = accessor(&echo.wire);
        (&echo.status, quote!(remote.#accessor()))
    });
    let name = format!("{}ResourceStatus", kind.name());
    let fields = status_fields(
        &name,
        &kind.outputs,
        echoes.collect(),
        Some(&kind.collection.id_field),
    );
    let name = ident(&name);
    quote!(#name { #fields })
}

/// The method of `Remote` that gives a value which replies hold inside another field.
pub fn accessor(wire: &str) -> Ident {
    ident(&naming::rust_field(wire))
}

/// The fields of a request's struct literal, read from `spec`. `from` is [`Side::Wire`] inside
/// `wire.rs`, whose types need no path there.
pub fn request_fields<'a>(
    inputs: impl Iterator<Item = &'a Input> + Clone,
    from: Side,
) -> TokenStream {
    let fields = inputs.clone().map(|input| {
        let (name, value) = (
            ident(&input.wire_rust),
            value(input, has_required_group(input, inputs.clone()), from),
        );
        quote!(#name: #value)
    });
    quote!(#(#fields),*)
}

/// The fields of a status's struct literal, moved out of `remote`. `first` borrow it.
pub fn status_fields<'a>(
    type_name: &str,
    outputs: &'a [Output],
    first: Vec<(&'a Name, TokenStream)>,
    id_field: Option<&str>,
) -> TokenStream {
    let moved = outputs.iter().filter_map(|output| {
        let field = ident(&output.wire_rust);
        let value = match &output.shape {
            _ if Some(output.wire.as_str()) == id_field => quote!(Some(remote.#field)),
            Shape::Object(_) => quote!(remote.#field.map(Into::into)),
            shape if shape.object().is_some() => {
                quote!(remote.#field.into_iter().map(Into::into).collect())
            }
            _ => quote!(remote.#field),
        };
        Some((output.status.as_ref()?, value))
    });
    let field = |(name, value): (&Name, TokenStream)| {
        let name = ident(&name.rust());
        quote!(#name: #value)
    };
    let fields = shape::properties(first.into_iter().chain(moved))
        .into_iter()
        .map(|property| match property {
            Property::Field(name, value) => field((name, value)),
            Property::Group(group, members) => {
                let (name, ty) = (
                    ident(&naming::rust_field(group)),
                    ident(&declare::group_type(type_name, group)),
                );
                let members = members.into_iter().map(field);
                quote!(#name: Some(types::#ty { #(#members),* }))
            }
        });
    quote!(#(#fields),*)
}

/// A group is required when one of its members is.
fn has_required_group<'a>(input: &Input, mut siblings: impl Iterator<Item = &'a Input>) -> bool {
    siblings.any(|sibling| sibling.required && sibling.name.group == input.name.group)
}

/// An input's value on the wire: a `T` if it is required or a collection, else an `Option<T>`.
fn value(input: &Input, group_is_required: bool, from: Side) -> TokenStream {
    let field = ident(&input.name.rust());
    let Some(group) = input
        .name
        .group
        .as_deref()
        .map(|group| ident(&naming::rust_field(group)))
    else {
        return converted(input, &quote!(spec.#field), from);
    };
    if group_is_required {
        return converted(input, &quote!(spec.#group.#field), from);
    }
    let inner = converted(input, &quote!(group.#field), from);
    let absent = match input.source {
        Source::Name => quote!(cx.name().to_owned()),
        _ if input.shape.is_collection() => quote!(Default::default()),
        _ if input.resolves() => quote!(None),
        _ => return quote!(spec.#group.as_ref().and_then(|group| #inner)),
    };
    quote!(match &spec.#group { Some(group) => #inner, None => #absent })
}

fn converted(input: &Input, place: &TokenStream, from: Side) -> TokenStream {
    let (list, required) = (input.shape.is_list(), input.required);
    match &input.source {
        Source::Name => quote!(#place.clone().unwrap_or_else(|| cx.name().to_owned())),
        Source::Reference(to) => reference(&to.constant, place, list, required),
        Source::Secret { constant, key } => {
            let constant = ident(constant);
            match required {
                true => quote!(cx.secret(&dependencies::#constant, &#place, #key)?),
                false => {
                    quote!(#place.as_deref().map(|name| cx.secret(&dependencies::#constant, name, #key)).transpose()?)
                }
            }
        }
        Source::Literal => match input.shape.object() {
            None if declare::is_copy(&input.shape) => place.clone(),
            None => quote!(#place.clone()),
            Some(object) if input.resolves() => {
                let ty = ident(&object.wire_type_name);
                let ty = if from == Side::Wire {
                    quote!(#ty)
                } else {
                    quote!(wire::#ty)
                };
                match (list, required) {
                    (true, _) => {
                        quote!(#place.iter().map(|item| #ty::resolve(cx, item)).collect::<Result<_>>()?)
                    }
                    (false, true) => quote!(#ty::resolve(cx, &#place)?),
                    (false, false) => {
                        quote!(#place.as_ref().map(|value| #ty::resolve(cx, value)).transpose()?)
                    }
                }
            }
            Some(_) if list => quote!(#place.iter().map(Into::into).collect()),
            Some(_) if required => quote!((&#place).into()),
            Some(_) => quote!(#place.as_ref().map(Into::into)),
        },
    }
}

/// The ID or IDs of what `place` names.
pub fn reference(constant: &str, place: &TokenStream, list: bool, required: bool) -> TokenStream {
    let constant = ident(constant);
    match (list, required) {
        (true, _) => quote!(cx.ids(&dependencies::#constant, &#place)?),
        (false, true) => quote!(cx.id(&dependencies::#constant, &#place)?),
        (false, false) => quote!(cx.optional_id(&dependencies::#constant, #place.as_deref())?),
    }
}

/// The method that does to a string what the server does.
pub fn normalizer(input: &Input) -> Option<TokenStream> {
    input
        .normalize
        .filter(|_| matches!(input.shape, Shape::String(_)))
        .map(|rule| match rule {
            Normalize::Lowercase => quote!(to_lowercase),
            Normalize::Uppercase => quote!(to_uppercase),
        })
}

/// What an update sends for one input.
fn patch(kind: &Kind, input: &Input, update: &Update) -> Option<TokenStream> {
    let path = input.echo.as_ref()?;
    let actual = if path.inner.is_some() {
        let accessor = accessor(&input.wire);
        quote!(&remote.#accessor())
    } else {
        let field = ident(&kind.output(&path.outer)?.wire_rust);
        quote!(&remote.#field)
    };
    let always_set = input.required || input.source == Source::Name;
    let mut desired = value(
        input,
        has_required_group(input, kind.inputs.iter()),
        Side::Crd,
    );
    if let Some(method) = normalizer(input) {
        desired = if always_set {
            quote!(#desired.#method())
        } else {
            quote!(#desired.map(|text| text.#method()))
        };
    }
    let compare = if update.exact {
        quote!(diff::exact)
    } else {
        quote!(diff::value)
    };
    Some(match (&update.on_remove, input.shape.is_collection()) {
        _ if always_set => quote!(#compare(#desired, #actual)),
        (OnRemove::Empty | OnRemove::Set(_), true) => quote!(#compare(#desired, #actual)),
        (OnRemove::Keep | OnRemove::Null, true) => {
            let field = ident(&input.name.rust());
            let is_absent = match input
                .name
                .group
                .as_deref()
                .map(|group| ident(&naming::rust_field(group)))
            {
                None => quote!(spec.#field.is_empty()),
                Some(group) if has_required_group(input, kind.inputs.iter()) => {
                    quote!(spec.#group.#field.is_empty())
                }
                Some(group) => {
                    quote!(spec.#group.as_ref().is_none_or(|group| group.#field.is_empty()))
                }
            };
            let absent = if update.on_remove == OnRemove::Keep {
                quote!(diff::Patch::Keep)
            } else {
                quote!(diff::or_clear(None, #actual))
            };
            quote!(if #is_absent { #absent } else { #compare(#desired, #actual) })
        }
        (OnRemove::Keep, false) => quote!(diff::or_keep(#desired, #actual)),
        (OnRemove::Null, false) => quote!(diff::or_clear(#desired, #actual)),
        (OnRemove::Empty, false) => quote!(diff::value(#desired.unwrap_or_default(), #actual)),
        (OnRemove::Set(value), false) => {
            let literal = literal::scalar(&input.shape, value);
            match input.shape {
                Shape::String(_) => {
                    quote!(diff::value(#desired.unwrap_or_else(|| #literal.to_owned()), #actual))
                }
                _ => quote!(diff::value(#desired.unwrap_or(#literal), #actual)),
            }
        }
    })
}
