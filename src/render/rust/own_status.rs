//! The constants by which a kind's own code names its notes and conditions.

use proc_macro2::TokenStream;
use quote::quote;

use super::declare::{self, Side};
use super::print::{doc, ident};
use crate::naming::{self, Scope};
use crate::stages::model::kind::{Kind, Output};
use crate::stages::model::lower::{docs, types};

/// One constant for each note.
pub fn notes(kind: &Kind) -> Vec<TokenStream> {
    let mut names = Scope::default();
    let constants = kind.notes.iter().map(|(name, note)| {
        let constant = ident(&names.claim(naming::rust_const(name)));
        let ty = declare::ty(&types::plain::<Output>(&note.ty.0.clone().into()), Side::Crd);
        let doc = doc(&docs::one_line(&note.doc));
        quote!(#doc pub const #constant: Note<#ty> = Note::new(#name);)
    });
    constants.collect()
}

/// One constant for each condition.
pub fn conditions(kind: &Kind) -> Vec<TokenStream> {
    let mut names = Scope::default();
    let constants = kind.conditions.iter().map(|(name, condition)| {
        let constant = ident(&names.claim(naming::rust_const(name)));
        let doc = doc(&docs::one_line(&condition.doc));
        quote!(#doc pub const #constant: &str = #name;)
    });
    constants.collect()
}
