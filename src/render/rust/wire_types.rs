//! The structs of a kind's requests and replies, and the conversions of nested values.

use proc_macro2::TokenStream;
use quote::quote;

use super::convert;
use super::declare::{self, Field, Presence, Side};
use super::print::{self, doc, ident};
use crate::naming;
use crate::stages::config::Form;
use crate::stages::model::kind::shape::{Object, Shape};
use crate::stages::model::kind::{Echo, Input, Kind, Output, Route, Send, Source};

/// `Create`, `Update` and `Remote`, then the types that they hold.
pub fn items(kind: &Kind) -> Vec<TokenStream> {
    let mut items = Vec::new();
    let created = kind.inputs.iter().filter(|input| input.create != Send::Never);
    let withheld = kind.withheld.iter().filter(|input| input.create != Send::Never);
    let fields = created
        .map(|input| request_field(kind, input, &input.wire, presence(input)))
        .chain(withheld.map(|input| {
            request_field(
                kind,
                input,
                &input.wire,
                if input.flatten { Presence::Required } else { Presence::Patched },
            )
        }));
    let has_client = kind.client_crate.is_some();
    let (of_create, of_update, giver) = match has_client {
        true => ("What `create` is given", "What `update` is given", "client"),
        false => ("The body of a create", "The body of an update", "API"),
    };
    let of_create = doc(&format!("{of_create}."));
    items.push(quote! {
        #of_create
        #[derive(Debug, Clone, Serialize)]
        pub struct Create { #(#fields),* }
    });

    let updated =
        kind.inputs.iter().chain(&kind.withheld).filter_map(|input| match input.route()? {
            Route::Body(name) => Some(request_field(kind, input, name, Presence::Patched)),
            _ => None,
        });
    let fields: Vec<_> = updated.collect();
    let of_update = doc(&format!("{of_update}: only what differs."));
    // `client.rs` is written once, so it names the type whether or not a field is mutable yet.
    items.extend((has_client || !fields.is_empty()).then(|| {
        quote! {
            #of_update
            #[derive(Debug, Default, Serialize)]
            pub struct Update { #(#fields),* }
        }
    }));

    let fields = kind.outputs.iter().map(|output| {
        let is_id = output.wire == kind.collection.id_field;
        reply_field(output, if is_id { Presence::Required } else { Presence::Tolerated })
    });
    let doc = doc(&format!("The {} as the {giver} returns it.", naming::prose(kind.name())));
    let for_clients = has_client.then(|| quote!(Default, Serialize,));
    items.push(quote! {
        #doc
        #[derive(Debug, Clone, #for_clients Deserialize)]
        pub struct Remote { #(#fields),* }
    });
    let accessors: Vec<_> = kind.echoes.iter().filter_map(|echo| accessor(kind, echo)).collect();
    items.extend((!accessors.is_empty()).then(|| quote!(impl Remote { #(#accessors)* })));

    for input in kind.inputs.iter().filter(|input| input.is_sent()).flat_map(Input::flattened) {
        items.extend(
            input.shape.object().into_iter().flat_map(|object| nested_request(kind, input, object)),
        );
    }
    nested_replies(&kind.outputs, true, &mut items);
    items
}

/// Whether a request always has an input.
pub fn presence(input: &Input) -> Presence {
    let always = input.required || input.source == Source::Name || input.create == Send::Always;
    if always { Presence::Required } else { Presence::Optional }
}

fn request_field(kind: &Kind, input: &Input, name: &str, presence: Presence) -> TokenStream {
    let ty = match input.source {
        Source::Secret { .. } => quote!(Sensitive),
        _ => declare::ty(&input.shape, Side::Wire),
    };
    let collection = declare::collection(&input.shape);
    let is_json = matches!(&input.source, Source::Secret { constant, .. } if kind.secrecy.in_json.contains(constant));
    let (presence, options) = match input.form {
        _ if is_json => (presence, vec![quote!(serialize_with = "orc_runtime::form::secret_json")]),
        _ if input.flatten => (Presence::Required, vec![quote!(flatten)]),
        _ if presence == Presence::Required
            && is_top_level(kind, input)
            && kind.may_be_blank(input) =>
        {
            let is_empty = format!("{ty}::is_empty");
            (presence, vec![quote!(skip_serializing_if = #is_empty)])
        }
        Some(Form::IdObjects) => {
            (presence, vec![quote!(serialize_with = "orc_runtime::form::id_objects")])
        }
        Some(Form::IdNumbers) => {
            (presence, vec![quote!(serialize_with = "orc_runtime::form::id_numbers")])
        }
        _ => (presence, Vec::new()),
    };
    Field { rust: &input.wire_rust, serialized: name, doc: "", ty, collection, presence, options }
        .tokens(Side::Wire)
}

fn is_top_level(kind: &Kind, input: &Input) -> bool {
    kind.input(&input.wire).is_some_and(|it| std::ptr::eq(it, input))
}

fn reply_field(output: &Output, presence: Presence) -> TokenStream {
    let ty = match output.output_key {
        Some(_) => quote!(Sensitive),
        None => declare::ty(&output.shape, Side::Wire),
    };
    let options = match &output.shape {
        Shape::String(limits) if limits.format.is_some() && presence == Presence::Tolerated => {
            vec![quote!(default), quote!(deserialize_with = "orc_runtime::form::time")]
        }
        _ => Vec::new(),
    };
    let collection = declare::collection(&output.shape);
    Field {
        rust: &output.wire_rust,
        serialized: &output.wire,
        doc: "",
        ty,
        collection,
        presence,
        options,
    }
    .tokens(Side::Wire)
}

fn accessor(kind: &Kind, echo: &Echo) -> Option<TokenStream> {
    let outer = kind.output(&echo.path.outer)?;
    let inner =
        outer.shape.fields().iter().find(|inner| Some(&inner.wire) == echo.path.inner.as_ref())?;
    let (name, outer, inner) =
        (convert::accessor(&echo.wire), ident(&outer.wire_rust), ident(&inner.wire_rust));
    let doc = doc(&format!("What requests call `{}`.", echo.wire));
    let (ty, body) = match (echo.many, echo.path.in_list) {
        (true, _) => (
            quote!(Vec<String>),
            quote!(self.#outer.iter().filter_map(|item| item.#inner.clone()).collect()),
        ),
        (false, true) => (quote!(Option<String>), quote!(self.#outer.first()?.#inner.clone())),
        (false, false) => (quote!(Option<String>), quote!(self.#outer.as_ref()?.#inner.clone())),
    };
    Some(quote!(#doc pub fn #name(&self) -> #ty { #body }))
}

fn nested_request(kind: &Kind, input: &Input, object: &Object<Input>) -> Vec<TokenStream> {
    let (name, source) = (ident(&object.wire_type_name), ident(&object.type_name));
    let fields =
        object.fields.iter().map(|field| request_field(kind, field, &field.wire, presence(field)));
    let doc = doc(&format!("`{}` in a request.", input.wire));
    let declaration = quote! {
        #doc
        #[derive(Debug, Clone, Serialize)]
        pub struct #name { #(#fields),* }
    };
    let values = print::fields(convert::request_fields(&object.fields, |_| true, Side::Wire));
    let conversion = if input.resolves() {
        quote! {
            impl #name {
                /// Converts the spec's value, looking up what it names.
                pub fn resolve(cx: &Context, spec: &types::#source) -> Result<Self> { Ok(Self { #values }) }
            }
        }
    } else {
        quote! {
            impl From<&types::#source> for #name {
                fn from(spec: &types::#source) -> Self { Self { #values } }
            }
        }
    };
    [declaration, conversion].into_iter().chain(with_names(kind, object)).collect()
}

/// Code that has no context needs to tell such values apart, and the server refuses a name.
fn with_names(kind: &Kind, object: &Object<Input>) -> Option<TokenStream> {
    let mut fields = object.fields.clone();
    let mutual = fields.iter_mut().filter(|it| kind.is_mutual(it));
    let count = mutual.map(|it| it.source = Source::Literal).count();
    let (name, source) = (ident(&object.wire_type_name), ident(&object.type_name));
    let values = print::fields(convert::request_fields(&fields, |_| true, Side::Wire));
    (count > 0 && !fields.iter().any(Input::resolves)).then(|| {
        quote! {
            /// Leaves names where `resolve` puts IDs.
            impl From<&types::#source> for #name {
                fn from(spec: &types::#source) -> Self { Self { #values } }
            }
        }
    })
}

/// `shown` says whether the status has the object that holds `outputs`.
fn nested_replies(outputs: &[Output], shown: bool, items: &mut Vec<TokenStream>) {
    for (output, object) in
        outputs.iter().filter_map(|output| Some((output, output.shape.object()?)))
    {
        let (name, status) = (ident(&object.wire_type_name), ident(&object.type_name));
        let fields = object.fields.iter().map(|field| reply_field(field, Presence::Tolerated));
        let doc = doc(&format!("`{}` in a reply.", output.wire));
        items.push(quote! {
            #doc
            #[derive(Debug, Clone, Serialize, Deserialize)]
            pub struct #name { #(#fields),* }
        });
        let shown = shown && output.status.is_some();
        let values = print::fields(convert::status_fields(
            &object.type_name,
            &object.fields,
            Vec::new(),
            None,
        ));
        let remote = ident(if values.is_empty() { "_remote" } else { "remote" });
        items.extend(shown.then(|| {
            quote! {
                impl From<#name> for types::#status {
                    fn from(#remote: #name) -> Self { Self { #values } }
                }
            }
        }));
        nested_replies(&object.fields, shown, items);
    }
}
