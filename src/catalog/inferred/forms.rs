//! Leaves out those forms of a request that do not suit one resource and its replies.

use super::{Draft, Topic};
use crate::naming;
use crate::stages::api::{Caveat, InVariant, Resource, Schema, Type};

impl Draft<'_> {
    pub(super) fn forms(&mut self) {
        self.batches();
        self.id_forms();
        let Resource { create, update, response, .. } = &mut *self.resource;
        for (name, sent) in update.iter().flat_map(|it| &it.fields).chain(&create.fields) {
            response.get_mut(name).into_iter().for_each(|shown| show_undeclared(sent, shown));
        }
    }

    /// A variant that has `names` in place of `name` makes several resources, and an object has one.
    fn batches(&mut self) {
        let fields = &self.resource.create.fields;
        let name = self.settings.name_field.as_deref().unwrap_or("name");
        let plural = naming::plural(name);
        let (Some(one), Some(many)) = (fields.get(name), fields.get(&plural)) else { return };
        let has_name = |it: &InVariant| one.variants.iter().any(|own| own.variant == it.variant);
        let is_apart = !many.variants.is_empty() && !many.variants.iter().any(has_name);
        if is_apart && matches!(many.ty, Type::List(_)) {
            self.field(&plural).drop = Some(true);
            let text =
                format!("a create with `{plural}` is taken to make several, so the spec lacks it");
            self.assume(Topic::Setting(format!("fields.{plural}.drop")), text);
        }
    }

    /// An untyped value is compared with the reply as it is, and an ID never equals an object.
    fn id_forms(&mut self) {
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

/// What an object requires without describing it is in replies as much as in requests. Otherwise
/// the whole object would count as one that comes back in another shape.
fn show_undeclared(sent: &Schema, shown: &mut Schema) {
    let Some((sent, shown)) = sent.fields().zip(shown.fields_mut()) else { return };
    for (name, field) in sent {
        if let Some(inner) = shown.get_mut(name) {
            show_undeclared(field, inner);
        } else if field.caveat == Some(Caveat::Undeclared) {
            shown.insert(name.clone(), Schema::default());
        }
    }
}
