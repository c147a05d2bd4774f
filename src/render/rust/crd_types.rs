//! The structs and enums of a kind's spec, filter and status.

use proc_macro2::TokenStream;
use quote::quote;

use super::declare::{self, Field, Presence, Side};
use super::print::{doc, ident};
use crate::naming;
use crate::stages::config::Form;
use crate::stages::model::kind::shape::{self, Enum, Name, Property, Shape};
use crate::stages::model::kind::{FilterTest, Input, Kind, Output};
use crate::stages::model::lower::docs;

/// A field before it has a place in a struct.
struct Member {
    doc: String,
    ty: TokenStream,
    collection: Option<&'static str>,
    required: bool,
    form: Option<Form>,
}

/// The three main types, each followed by the types that it holds.
pub fn items(kind: &Kind) -> Vec<TokenStream> {
    let (name, prose) = (kind.name(), naming::prose(kind.name()));
    let mut items = Vec::new();
    inputs(
        &format!("{name}ResourceSpec"),
        &format!("The desired state of a managed {prose}."),
        &kind.spec_fields(),
        Some(kind),
        &mut items,
    );

    let filters = kind
        .filters
        .iter()
        .map(|f| (&f.name, Member::new(&f.shape, &f.doc, f.test == FilterTest::Parent)));
    let newest = kind.newest();
    let filters =
        filters.chain(newest.iter().map(|(name, doc, it)| (name, Member::new(it, doc, false))));
    structure(
        &format!("{name}Filter"),
        &format!("Selects the {prose} to import."),
        filters,
        &mut items,
    );

    let derived = kind.derived_status();
    let echoes = derived.iter().map(|(name, doc, shape)| (name, Member::new(shape, doc, false)));
    let doc = format!("The {prose} as it was last read.");
    outputs(&format!("{name}ResourceStatus"), &doc, &kind.outputs, echoes.collect(), &mut items);
    items
}

/// `of` is the kind, if these are its top-level fields.
fn inputs(
    name: &str,
    doc: &str,
    fields: &[Input],
    of: Option<&Kind>,
    items: &mut Vec<TokenStream>,
) {
    let members = fields.iter().map(|input| {
        let changes = of.map(|kind| docs::changes(kind, input)).unwrap_or_default();
        let mut member =
            Member::new(&input.shape, &format!("{} {changes}", input.doc), input.required);
        // The runtime fills it in before hooks see it, so it is empty rather than absent.
        if !input.required
            && of.and_then(|kind| kind.input(&input.wire)).is_some_and(|it| it.required)
        {
            member.collection.get_or_insert("String");
        }
        (&input.name, Member { form: input.form, ..member })
    });
    structure(name, doc, members, items);
    for input in fields {
        let about = |what| format!("{what} `{}`.", input.name);
        match input.shape.leaf() {
            Shape::Enum(choices) => items.push(enumeration(choices, &about("A value of"))),
            Shape::Object(object) => {
                let doc = about(if input.shape.is_list() { "An item of" } else { "The value of" });
                inputs(&object.type_name, &doc, &object.fields, None, items);
            }
            _ => {}
        }
    }
}

fn outputs<'a>(
    name: &str,
    doc: &str,
    fields: &'a [Output],
    more: Vec<(&'a Name, Member)>,
    items: &mut Vec<TokenStream>,
) {
    let shown = || fields.iter().filter_map(|output| Some((output.status.as_ref()?, output)));
    let members = shown().map(|(name, output)| {
        (name, Member { form: output.form, ..Member::new(&output.shape, &output.doc, false) })
    });
    structure(name, doc, members.chain(more), items);
    for (name, output) in shown() {
        if let Some(object) = output.shape.object() {
            let what = if output.shape.is_list() { "An item" } else { "The value" };
            outputs(
                &object.type_name,
                &format!("{what} of `{name}` in the status."),
                &object.fields,
                Vec::new(),
                items,
            );
        }
    }
}

/// Declares a struct, and one for each of its groups.
fn structure<'a>(
    name: &str,
    text: &str,
    members: impl Iterator<Item = (&'a Name, Member)>,
    items: &mut Vec<TokenStream>,
) {
    let mut fields = Vec::new();
    let mut groups = Vec::new();
    for property in shape::properties(members) {
        match property {
            Property::Field(name, member) => fields.push((name.json.as_str(), member)),
            Property::Group(group, members) => {
                let type_name = declare::group_type(name, group);
                let (ty, required) =
                    (ident(&type_name), members.iter().any(|(_, member)| member.required));
                fields.push((
                    group,
                    Member {
                        doc: docs::group(group),
                        ty: quote!(#ty),
                        collection: None,
                        required,
                        form: None,
                    },
                ));
                let members =
                    members.into_iter().map(|(name, member)| (name.json.as_str(), member));
                groups.push(declaration(&type_name, &docs::group(group), members.collect()));
            }
        }
    }
    items.push(declaration(name, text, fields));
    items.extend(groups);
}

fn declaration(name: &str, text: &str, members: Vec<(&str, Member)>) -> TokenStream {
    let default = members.iter().all(|(_, member)| !member.required).then(|| quote!(Default,));
    let fields =
        members.into_iter().map(|(serialized, Member { doc, ty, collection, required, form })| {
            let presence = if required { Presence::Required } else { Presence::Optional };
            Field {
                rust: &naming::rust_field(serialized),
                serialized,
                doc: &doc,
                ty,
                collection,
                presence,
                options: declare::form_options(form),
            }
            .tokens(Side::Crd)
        });
    let (doc, name) = (doc(text), ident(name));
    quote! {
        #doc
        #[derive(Debug, Clone, #default PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct #name { #(#fields),* }
    }
}

fn enumeration(choices: &Enum, text: &str) -> TokenStream {
    let variants = choices.variants.iter().map(|(value, variant)| {
        let rename = (value != variant).then(|| quote!(#[serde(rename = #value)]));
        let variant = ident(variant);
        quote!(#rename #variant)
    });
    let (doc, name) = (doc(text), ident(&choices.type_name));
    quote! {
        #doc
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum #name { #(#variants),* }
    }
}

impl Member {
    fn new<F>(shape: &Shape<F>, doc: &str, required: bool) -> Self {
        Self {
            doc: doc.to_owned(),
            ty: declare::ty(shape, Side::Crd),
            collection: declare::collection(shape),
            required,
            form: None,
        }
    }
}
