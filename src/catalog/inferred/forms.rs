//! Settles inputs that take an ID in several forms, by what replies show of them.

use super::{Draft, Topic};
use crate::stages::api::{Caveat, Schema, Type};

impl Draft<'_> {
    /// An untyped value is compared with the reply as it is, and an ID never equals an object.
    pub(super) fn forms(&mut self) {
        let resource = &mut *self.resource;
        let updated = resource.update.iter_mut().flat_map(|update| &mut update.fields);
        let mut unshown = Vec::new();
        for (name, field) in updated.chain(&mut resource.create.fields) {
            let Some(shown) = resource.response.get(name) else { continue };
            let id = shown.fields().and_then(|inner| inner.get("id")).map(|id| &id.ty);
            let leaf = field.leaf_mut();
            match leaf.caveat {
                Some(Caveat::IntegerOrObject) if *id.unwrap_or(shown.leaf()) == Type::Integer => {
                    let (ty, caveat) = (Type::Integer, Some(Caveat::OneForm));
                    *leaf = Schema { ty, caveat, example: None, ..leaf.clone() };
                }
                Some(Caveat::IntegerOrString) if shown.fields().is_some() => {
                    unshown.push(name.clone())
                }
                _ => {}
            }
        }
        for name in unshown {
            if self.field(&name).echo.replace(String::new()).is_none() {
                let text = format!("replies have `{name}` as an object, so only a create sends it");
                self.assume(Topic::Echo(name), text);
            }
        }
    }
}
