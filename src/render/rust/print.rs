//! Prints tokens as fragments of a file.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use serde::Serialize;

use super::search::Call;
use crate::markdown;

/// The columns that the text of a doc comment may fill.
const DOC_WIDTH: usize = 90;

/// A name and the expression that it is given.
pub type Assignment = (Ident, TokenStream);

/// Printed items.
#[derive(Debug, Serialize)]
pub struct Items {
    /// Each item's text, with no last line end.
    items: Vec<String>,
    /// The names that they take from outside, among others.
    uses: BTreeSet<String>,
}

/// The printed parts of a function's body.
///
/// Each expression is printed by itself, so that a template can give it a line of its own.
#[derive(Debug, Serialize)]
pub struct Body {
    values: Vec<Printed>,
    calls: Vec<Printed>,
    /// The parameters and imports that it needs, among other names.
    uses: BTreeSet<String>,
}

/// A field or variable and its value, or a method and its arguments.
#[derive(Debug, Serialize)]
struct Printed {
    name: String,
    code: String,
}

impl Items {
    pub fn new(items: Vec<TokenStream>) -> syn::Result<Self> {
        let uses = items.iter().cloned().flat_map(free_names).collect();
        Ok(Self { items: items.into_iter().map(item).collect::<syn::Result<_>>()?, uses })
    }
}

impl Body {
    pub fn new(values: Vec<Assignment>, calls: Vec<Call>) -> syn::Result<Self> {
        let expressions =
            values.iter().map(|(_, value)| value).chain(calls.iter().flat_map(|call| &call.1));
        let uses = expressions.cloned().flat_map(free_names).collect();
        let value = |(name, value): Assignment| {
            Ok(Printed { name: name.to_string(), code: expression(value)? })
        };
        let call = |(name, arguments): Call| {
            let arguments: Vec<_> =
                arguments.into_iter().map(expression).collect::<syn::Result<_>>()?;
            Ok(Printed { name: name.to_owned(), code: arguments.join(", ") })
        };
        Ok(Self {
            values: values.into_iter().map(value).collect::<syn::Result<_>>()?,
            calls: calls.into_iter().map(call).collect::<syn::Result<_>>()?,
            uses,
        })
    }

    pub fn uses(&self, name: &str) -> bool {
        self.uses.contains(name)
    }
}

/// The fields of a struct literal.
pub fn fields(values: Vec<Assignment>) -> TokenStream {
    let fields = values.into_iter().map(|(name, value)| quote!(#name: #value));
    quote!(#(#fields),*)
}

fn item(tokens: TokenStream) -> syn::Result<String> {
    Ok(prettyplease::unparse(&syn::parse2(tokens)?).trim_end().to_owned())
}

/// prettyplease prints only whole files, so the expression goes through a function.
pub fn expression(tokens: TokenStream) -> syn::Result<String> {
    let function = item(quote!(fn f() { #tokens }))?;
    Ok(function.lines().filter_map(|line| line.strip_prefix("    ")).collect::<Vec<_>>().join("\n"))
}

/// An identifier that the naming module made.
pub fn ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// A doc comment.
pub fn doc(text: &str) -> TokenStream {
    let mut lines: Vec<String> = Vec::new();
    for word in markdown::inert(text).split_whitespace() {
        // At the start of a line, Markdown would read these as a list, a quote or a heading.
        let is_markup =
            !word.starts_with(|c: char| c.is_alphabetic() || c == '(') && !is_code_span(word);
        match lines.last_mut() {
            Some(line) if is_markup || line.len() + word.len() < DOC_WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(format!(" {word}")),
        }
    }
    quote!(#(#[doc = #lines])*)
}

fn is_code_span(word: &str) -> bool {
    word.starts_with('`') && !word.starts_with("``")
}

/// The identifiers that are neither a member of something nor a field's label.
fn free_names(tokens: TokenStream) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let trees: Vec<_> = tokens.into_iter().collect();
    let is_punct = |index: Option<usize>, c: char| matches!(index.and_then(|index| trees.get(index)), Some(TokenTree::Punct(punct)) if punct.as_char() == c);
    for (index, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Group(group) => found.extend(free_names(group.stream())),
            TokenTree::Ident(ident) => {
                let before = index.checked_sub(1);
                let is_member = is_punct(before, '.')
                    || (is_punct(before, ':') && is_punct(index.checked_sub(2), ':'));
                let is_label = is_punct(Some(index + 1), ':') && !is_punct(Some(index + 2), ':');
                if !is_member && !is_label {
                    found.insert(ident.to_string());
                }
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
    found
}
