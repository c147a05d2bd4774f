//! The expressions that turn a spec into requests, and a reply into a status.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use serde_json::Value;

use super::declare::{self, Side};
use super::literal;
use super::print::{self, Assignment, ident};
use crate::naming;
use crate::stages::config::Normalize;
use crate::stages::model::kind::shape::{self, Name, Property, Shape};
use crate::stages::model::kind::{Input, Kind, Output, Send, Source, WHOLE};

/// The fields of a create's body.
pub fn create_request(kind: &Kind) -> Vec<Assignment> {
    let is_created = |input: &&Input| input.create != Send::Never;
    let field = |input: &Input| (ident(&input.wire_rust), desired(kind, input));
    let mut fields = Vec::from_iter(kind.inputs.iter().filter(is_created).map(field));
    fields.extend(kind.withheld.iter().filter(is_created).map(unset));
    fields
}

/// A field of a request that only the kind's own code sets.
pub fn unset(input: &Input) -> Assignment {
    (ident(&input.wire_rust), quote!(Default::default()))
}

/// The value that a top-level input has on the wire.
pub fn desired(kind: &Kind, input: &Input) -> TokenStream {
    let given = value(input, has_required_group(input, kind.inputs.iter()), Side::Crd);
    let Some(waiver) = kind.waivers.get(&input.wire) else { return given };
    let (field, text) = (ident(&input.name.rust()), waiver.instead.as_deref().unwrap_or_default());
    let instead = match (&input.source, text) {
        (Source::Literal, "") => return given,
        (Source::Secret { .. }, _) => quote!(orc_runtime::Sensitive::new(#text)),
        (_, "") => quote!(String::new()),
        _ => quote!(#text.to_owned()),
    };
    quote!(if spec.#field.is_empty() { #instead } else { #given })
}

/// That value, and the one that the reply has for it.
pub fn desired_and_actual(kind: &Kind, input: &Input) -> Option<(TokenStream, TokenStream)> {
    let desired = desired(kind, input);
    if kind.secrecy.unshown(&input.wire) == [WHOLE] {
        return Some((desired, quote!(&())));
    }
    let path = input.echo.as_ref()?;
    let actual = if path.inner.is_some() {
        let accessor = accessor(&input.wire);
        quote!(&remote.#accessor())
    } else {
        let field = ident(&kind.output(&path.outer)?.wire_rust);
        quote!(&remote.#field)
    };
    Some((desired, actual))
}

/// The `Option` that `method` gives for the field of `remote` to which `way` leads.
pub fn inner_value(way: &[&Output], method: &str) -> String {
    let mut fields = way.iter().map(|output| output.wire_rust.as_str());
    let (first, rest) = (fields.next().unwrap_or_default(), Vec::from_iter(fields));
    match rest.is_empty() {
        true => format!("remote.{first}.{method}()"),
        false => {
            let rest = rest.join(".as_ref()?.");
            format!("remote.{first}.as_ref().and_then(|it| it.{rest}.{method}())")
        }
    }
}

/// The fields of the status.
pub fn status(kind: &Kind) -> Vec<Assignment> {
    let echoes = kind.echoes.iter().map(|echo| {
        let accessor = accessor(&echo.wire);
        (&echo.status, quote!(remote.#accessor()))
    });
    // The runtime fills in the rest.
    let derived = kind.derived_status();
    let applied = derived[kind.echoes.len()..].iter().map(|(name, ..)| (name, quote!(None)));
    let name = format!("{}ResourceStatus", kind.name());
    status_fields(
        &name,
        &kind.outputs,
        echoes.chain(applied).collect(),
        Some(&kind.collection.id_field),
    )
}

/// The method of `Remote` that gives a value which replies hold inside another field.
pub fn accessor(wire: &str) -> Ident {
    ident(&naming::rust_field(wire))
}

/// The fields of a request's struct literal, read from `spec`. `from` is [`Side::Wire`] inside
/// `wire.rs`, whose types need no path there.
pub fn request_fields(
    inputs: &[Input],
    is_sent: impl Fn(&&Input) -> bool,
    from: Side,
) -> Vec<Assignment> {
    let field = |input: &Input| {
        (ident(&input.wire_rust), value(input, has_required_group(input, inputs.iter()), from))
    };
    inputs.iter().filter(is_sent).map(field).collect()
}

/// The fields of a status's struct literal, moved out of `remote`. `first` borrow it.
pub fn status_fields<'a>(
    type_name: &str,
    outputs: &'a [Output],
    first: Vec<(&'a Name, TokenStream)>,
    id_field: Option<&str>,
) -> Vec<Assignment> {
    let moved = outputs.iter().filter_map(|output| {
        let field = ident(&output.wire_rust);
        let value = match &output.shape {
            _ if Some(output.wire.as_str()) == id_field => quote!(Some(remote.#field)),
            Shape::Object(_) => quote!(remote.#field.map(Into::into)),
            shape if shape.object().is_some() => {
                quote!(remote.#field.into_iter().map(Into::into).collect())
            }
            shape => match &output.status_default {
                Some(Value::String(text)) if text.is_empty() => {
                    quote!(Some(remote.#field.unwrap_or_default()))
                }
                Some(Value::String(text)) => {
                    quote!(remote.#field.or_else(|| Some(#text.to_owned())))
                }
                Some(value) => {
                    let value = literal::scalar(shape, value);
                    quote!(remote.#field.or(Some(#value)))
                }
                None => quote!(remote.#field),
            },
        };
        Some((output.status.as_ref()?, value))
    });
    let field = |(name, value): (&Name, TokenStream)| (ident(&name.rust()), value);
    let property = |property| match property {
        Property::Field(name, value) => field((name, value)),
        Property::Group(group, members) => {
            let ty = ident(&declare::group_type(type_name, group));
            let members = print::fields(members.into_iter().map(field).collect());
            (ident(&naming::rust_field(group)), quote!(Some(types::#ty { #members })))
        }
    };
    shape::properties(first.into_iter().chain(moved)).into_iter().map(property).collect()
}

/// A group is required when one of its members is.
fn has_required_group<'a>(input: &Input, mut siblings: impl Iterator<Item = &'a Input>) -> bool {
    siblings.any(|sibling| sibling.required && sibling.name.group == input.name.group)
}

/// An input's value on the wire: a `T` if it is required or a collection, else an `Option<T>`.
fn value(input: &Input, group_is_required: bool, from: Side) -> TokenStream {
    let field = ident(&input.name.rust());
    let Some(group) = input.name.group.as_deref().map(|group| ident(&naming::rust_field(group)))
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
    let constant = |name: &str| {
        let name = ident(name);
        if from == Side::Wire { quote!(dependencies::#name) } else { quote!(#name) }
    };
    match &input.source {
        Source::Name => quote!(#place.clone().unwrap_or_else(|| cx.name().to_owned())),
        Source::Reference(to) => reference(&constant(&to.constant), place, list, required),
        Source::Secret { constant: name, key } => {
            let constant = constant(name);
            match required {
                true => quote!(cx.secret(&#constant, &#place, #key)?),
                false => {
                    quote!(#place.as_deref().map(|name| cx.secret(&#constant, name, #key)).transpose()?)
                }
            }
        }
        Source::Literal => match input.shape.object() {
            None if declare::is_copy(&input.shape) => place.clone(),
            None => quote!(#place.clone()),
            Some(object) if input.resolves() => {
                let ty = ident(&object.wire_type_name);
                let ty = if from == Side::Wire { quote!(#ty) } else { quote!(wire::#ty) };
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
pub fn reference(
    constant: &TokenStream,
    place: &TokenStream,
    list: bool,
    required: bool,
) -> TokenStream {
    match (list, required) {
        (true, _) => quote!(cx.ids(&#constant, &#place)?),
        (false, true) => quote!(cx.id(&#constant, &#place)?),
        (false, false) => quote!(cx.optional_id(&#constant, #place.as_deref())?),
    }
}

/// The method that does to a string, or to each of a list, what the server does.
pub fn normalizer(input: &Input) -> Option<TokenStream> {
    input.normalize.map(|rule| match rule {
        Normalize::Lowercase => quote!(to_lowercase),
        Normalize::Uppercase => quote!(to_uppercase),
    })
}
