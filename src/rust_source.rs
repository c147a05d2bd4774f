//! Answers questions about a file of Rust, such as a kind's builtin code.
//!
//! Items come from its syntax tree. Paths and members come from its tokens, since the tree does not
//! reach inside a macro's arguments. Comments and strings are in neither.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::{Expr, Item, Visibility};

/// A file of Rust. One that does not parse has nothing in it; rendering it reports the error.
pub struct RustSource<'a> {
    text: &'a str,
    tokens: TokenStream,
}

impl<'a> RustSource<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: text.parse().unwrap_or_default() }
    }

    /// The names of its public functions and constants.
    pub fn public_items(&self) -> Vec<String> {
        let items = syn::parse2::<syn::File>(self.tokens.clone()).map(|file| file.items);
        let name = |item| match item {
            Item::Fn(item) => Some((item.vis, item.sig.ident)),
            Item::Const(item) => Some((item.vis, item.ident)),
            _ => None,
        };
        let named = items.into_iter().flatten().filter_map(name);
        let public = named.filter(|(visibility, _)| matches!(visibility, Visibility::Public(_)));
        public.map(|(_, name)| name.to_string()).collect()
    }

    /// How many items the constant `name` has, if it is written `&[...]`.
    pub fn length(&self, name: &str) -> usize {
        let items = syn::parse2::<syn::File>(self.tokens.clone()).map(|file| file.items);
        let length = |item| {
            let Item::Const(item) = item else { return None };
            let Expr::Reference(borrowed) = *item.expr else { return None };
            let Expr::Array(array) = *borrowed.expr else { return None };
            (item.ident == name).then(|| array.elems.len())
        };
        items.into_iter().flatten().find_map(length).unwrap_or(0)
    }

    /// The fields and methods that it reaches with a dot.
    pub fn members(&self) -> BTreeSet<String> {
        let mut members = BTreeSet::new();
        visit(self.tokens.clone(), &mut |tokens| match tokens {
            // `..rest` names no member.
            [before, dot, TokenTree::Ident(name), ..] if is(dot, '.') && !is(before, '.') => {
                members.insert(name.to_string());
            }
            _ => {}
        });
        members
    }

    /// Whether it names `module::name`.
    pub fn uses(&self, module: &str, name: &str) -> bool {
        self.names_in(&[module]).iter().any(|found| found == name)
    }

    /// Its text, with `new` for `old` at the start of each name that it takes from `modules`.
    pub fn renamed(&self, modules: &[&str], old: &str, new: &str) -> String {
        let names = self.names_in(modules).into_iter().filter(|it| it.to_string().starts_with(old));
        let starts: BTreeSet<_> = names.map(|name| name.span().byte_range().start).collect();
        let mut text = self.text.to_owned();
        for start in starts.into_iter().rev() {
            text.replace_range(start..start + old.len(), new);
        }
        text
    }

    /// Each `name` of a `module::name` or a `module::{name, ...}`.
    fn names_in(&self, modules: &[&str]) -> Vec<Ident> {
        let mut names = Vec::new();
        visit(self.tokens.clone(), &mut |tokens| {
            if let [TokenTree::Ident(module), first, second, next, ..] = tokens
                && is(first, ':')
                && is(second, ':')
                && modules.iter().any(|it| module == it)
            {
                names.extend(leading_names(next));
            }
        });
        names
    }
}

/// Calls `found` with the tokens from each one to the end of its group.
fn visit(stream: TokenStream, found: &mut impl FnMut(&[TokenTree])) {
    let tokens: Vec<_> = stream.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        found(&tokens[index..]);
        if let TokenTree::Group(group) = token {
            visit(group.stream(), found);
        }
    }
}

/// The name that `token` is, or the first name of each path that it lists in braces.
fn leading_names(token: &TokenTree) -> Vec<Ident> {
    match token {
        TokenTree::Ident(name) => vec![name.clone()],
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            let tokens: Vec<_> = group.stream().into_iter().collect();
            let firsts = tokens.split(|token| is(token, ',')).filter_map(<[_]>::first);
            firsts.flat_map(leading_names).collect()
        }
        _ => Vec::new(),
    }
}

fn is(token: &TokenTree, punctuation: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == punctuation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_those_that_the_compiler_sees() {
        let text = "/*\npub fn in_comment() {}\n*/\n\
                    const HELP: &str = \"\npub fn in_string() {}\n\";\n\
                    #[inline] pub async fn get<T>(id: T) {}\n\
                    pub const fn size() {}\n\
                    pub const CONDITIONS: &[&str] = &[];\n\
                    fn private() {}\n\
                    impl Own {\npub fn method() {}\n}";
        assert_eq!(RustSource::new(text).public_items(), ["get", "size", "CONDITIONS"]);
    }

    #[test]
    fn members_are_found_in_macros_but_not_in_comments_or_strings() {
        let text = r#"
            /// Reads `spec.in_doc`.
            fn f() {
                // spec.in_comment
                let body = json!({ "spec.in_string": spec.r#type, "id": remote.subnet_id() });
                Create { name: spec . name, ..rest }
            }"#;
        assert_eq!(
            Vec::from_iter(RustSource::new(text).members()),
            ["name", "r#type", "subnet_id"]
        );
    }

    #[test]
    fn only_code_uses_a_module() {
        let uses = |text| RustSource::new(text).uses("orc_runtime", "download");
        assert!(uses("use orc_runtime::download::Download;"));
        assert!(uses("use orc_runtime::{Error, download::{self, Download}};"));
        assert!(uses("fn f() { orc_runtime::download::Download::new() }"));
        assert!(!uses("// orc_runtime::download\nconst A: &str = \"orc_runtime::download\";"));
        assert!(!uses("use orc_runtime::{downloads, rest::download};"));
    }

    #[test]
    fn renaming_touches_only_code() {
        let text = |kind| {
            format!(
                "// É: types::Port\nuse super::wire::{{{kind}Ip, Remote}};\n\
                 fn f(_: &types::{kind}Spec, _: own_types::Port) {{ say(\"types::Port\") }}"
            )
        };
        let renamed = RustSource::new(&text("Port")).renamed(&["types", "wire"], "Port", "Socket");
        assert_eq!(renamed, text("Socket"));
    }
}
