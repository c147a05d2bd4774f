//! Prints tokens as fragments of a file.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use serde::Serialize;

/// The names that a fragment may need its file to import or its function to take.
const OUTSIDE: &[&str] = &[
    "BTreeMap",
    "Context",
    "Json",
    "Patch",
    "Result",
    "Sensitive",
    "TagMatch",
    "cx",
    "dependencies",
    "diff",
    "filter",
    "remote",
    "request",
    "spec",
    "types",
];

/// The columns that the text of a doc comment may fill.
const DOC_WIDTH: usize = 90;

/// Printed Rust.
#[derive(Debug, Serialize)]
pub struct Fragment {
    /// The text, not indented, with no last line end.
    code: String,
    /// The outside names that it uses.
    uses: BTreeSet<&'static str>,
}

/// Prints one item.
pub fn item(tokens: TokenStream) -> syn::Result<Fragment> {
    let uses = outside_names(tokens.clone());
    let code = prettyplease::unparse(&syn::parse2(tokens)?);
    Ok(Fragment {
        code: code.trim_end().to_owned(),
        uses,
    })
}

/// Prints the body of a method, wrapped for the depth at which it will stand.
pub fn body(tokens: TokenStream) -> syn::Result<Fragment> {
    let Fragment { code, uses } = item(quote!(impl T { fn f() { #tokens } }))?;
    let inner: Vec<_> = code
        .lines()
        .filter_map(|line| line.strip_prefix("        "))
        .collect();
    Ok(Fragment {
        code: inner.join("\n"),
        uses,
    })
}

/// The outside names that any of `fragments` uses.
pub fn uses<'a>(fragments: impl IntoIterator<Item = &'a Fragment>) -> Vec<String> {
    let names: BTreeSet<_> = fragments
        .into_iter()
        .flat_map(|fragment| &fragment.uses)
        .collect();
    names.into_iter().map(|name| (*name).to_owned()).collect()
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
    for word in text.split_whitespace() {
        // At the start of a line, Markdown would read these as a list, a quote or a heading.
        let is_markup =
            !word.starts_with(|c: char| c.is_alphabetic() || c == '(') && !is_code_span(word);
        match lines.last_mut() {
            Some(line) if is_markup || line.len() + word.len() < DOC_WIDTH => {
                *line += &format!(" {word}")
            }
            _ if is_markup && word.starts_with(|c: char| c.is_ascii_punctuation()) => {
                lines.push(format!(" \\{word}"))
            }
            _ => lines.push(format!(" {word}")),
        }
    }
    quote!(#(#[doc = #lines])*)
}

fn is_code_span(word: &str) -> bool {
    word.starts_with('`') && !word.starts_with("``")
}

fn outside_names(tokens: TokenStream) -> BTreeSet<&'static str> {
    let mut found = BTreeSet::new();
    let trees: Vec<_> = tokens.into_iter().collect();
    let is_punct = |index: Option<usize>, c: char| matches!(index.and_then(|index| trees.get(index)), Some(TokenTree::Punct(punct)) if punct.as_char() == c);
    for (index, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Group(group) => found.extend(outside_names(group.stream())),
            TokenTree::Ident(ident) => {
                let before = index.checked_sub(1);
                let is_member = is_punct(before, '.')
                    || (is_punct(before, ':') && is_punct(index.checked_sub(2), ':'));
                let is_label = is_punct(Some(index + 1), ':') && !is_punct(Some(index + 2), ':');
                if !is_member && !is_label {
                    found.extend(OUTSIDE.iter().find(|name| ident == name));
                }
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
    found
}
