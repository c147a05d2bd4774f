//! A release's `orc.toml` files use every setting that it had, and every word that one took.
//!
//! An unknown key or word is an error, so regenerating those files shows that all are still known.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToKebabCase;
use quote::ToTokens;
use syn::{Attribute, Fields, Ident, Item, ItemStruct};
use toml::Value;

use crate::release::{CRATES, Release, files, read};

/// The tables and enums that a release's `src/config` declares, by name.
#[derive(Default)]
struct Types(BTreeMap<String, Vec<Member>>);

/// A key of a table, or a word of an enum.
struct Member {
    /// As `orc.toml` spells it, but in lower case.
    name: String,
    /// The names in its type: `Option`, `Vec` and `Column` for an `Option<Vec<Column>>`.
    ty: Vec<String>,
}

#[test]
fn the_fixtures_use_every_setting() {
    for release in Release::all() {
        let tree = release.made();
        let mut types = Types::default();
        for path in files(&tree.path("config-types")) {
            let source = read(&tree.path("config-types").join(path));
            syn::parse_file(&source).unwrap().items.into_iter().for_each(|item| types.add(item));
        }
        let mut unused = BTreeSet::new();
        types.reach("Config", &mut unused);
        assert!(unused.len() > 150, "too few settings were found: {unused:?}");
        for name in CRATES {
            let config = toml::from_str(&tree.read(&format!("{name}/orc.toml"))).unwrap();
            types.strike(&["Config".to_owned()], &config, &mut unused);
        }
        assert!(unused.is_empty(), "release {} leaves out {unused:#?}", release.name);
    }
}

impl Types {
    fn add(&mut self, item: Item) {
        let (name, attributes, members) = match item {
            Item::Struct(ItemStruct { ident, attrs, fields: Fields::Named(fields), .. }) => {
                let keys = fields.named.iter();
                let keys =
                    keys.map(|it| Member::new(it.ident.as_ref().unwrap(), &it.attrs, &it.ty));
                (ident, attrs, keys.collect())
            }
            Item::Enum(item) => {
                let words =
                    item.variants.iter().map(|it| Member::new(&it.ident, &it.attrs, &it.fields));
                (item.ident, item.attrs, words.collect())
            }
            // Its input is a struct without the word.
            Item::Macro(item) if item.mac.path.is_ident("settings") => {
                let mut tokens: Vec<_> = item.mac.tokens.into_iter().collect();
                let table = tokens.split_off(tokens.len() - 2);
                return self.add(syn::parse_quote!(struct #(#table)*));
            }
            _ => return,
        };
        // Such a type is one string in the file.
        if serde_option(&attributes, "try_from").is_none() {
            self.0.insert(name.to_string(), members);
        }
    }

    /// Collects `Type.member` for all that can appear in a value of the type `name`.
    fn reach(&self, name: &str, found: &mut BTreeSet<String>) {
        for member in self.0.get(name).into_iter().flatten() {
            if found.insert(format!("{name}.{}", member.name)) {
                member.ty.iter().for_each(|inner| self.reach(inner, found));
            }
        }
    }

    /// Takes what `value`, of the type `ty`, uses out of `unused`.
    fn strike(&self, ty: &[String], value: &Value, unused: &mut BTreeSet<String>) {
        let Some((name, inner)) = ty.split_first() else { return };
        match (self.0.get(name), value) {
            (_, Value::Array(items)) => items.iter().for_each(|it| self.strike(ty, it, unused)),
            (None, Value::Table(map)) if name.ends_with("Map") => {
                map.values().for_each(|it| self.strike(inner, it, unused));
            }
            (None, _) => self.strike(inner, value, unused),
            (Some(members), Value::Table(table)) => {
                for (key, value) in table {
                    match members.iter().find(|member| member.name == *key) {
                        Some(member) => self.strike(&member.ty, value, unused),
                        // The tag of an enum.
                        None => self.strike(ty, value, unused),
                    }
                    unused.remove(&format!("{name}.{key}"));
                }
            }
            (Some(_), word) => {
                let word = word.as_str().unwrap_or_default().to_lowercase();
                unused.remove(&format!("{name}.{word}"));
            }
        }
    }
}

impl Member {
    fn new(ident: &Ident, attributes: &[Attribute], ty: &impl ToTokens) -> Self {
        let ty = ty.to_token_stream().to_string();
        Self {
            name: serde_option(attributes, "rename").unwrap_or(ident.to_string().to_kebab_case()),
            ty: ty.split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect(),
        }
    }
}

/// The text in `#[serde(option = "text")]`.
fn serde_option(attributes: &[Attribute], option: &str) -> Option<String> {
    attributes.iter().filter(|it| it.path().is_ident("serde")).find_map(|attribute| {
        let tokens = attribute.to_token_stream().to_string();
        Some(tokens.split_once(&format!("{option} = \""))?.1.split_once('"')?.0.to_owned())
    })
}
