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
            unshown.extend(never_equals(field, shown).then(|| name.clone()));
            let leaf = field.leaf_mut();
            let is_by_number = *id.unwrap_or(shown.leaf()) == Type::Integer;
            if leaf.caveat == Some(Caveat::IntegerOrObject) && is_by_number {
                let (ty, caveat) = (Type::Integer, Some(Caveat::OneForm));
                *leaf = Schema { ty, caveat, example: None, ..leaf.clone() };
            }
        }
        for name in unshown {
            if self.field(&name).echo.replace(String::new()).is_none() {
                let text =
                    format!("replies have `{name}` in another form, so only a create sends it");
                self.assume(Topic::Echo(name), text);
            }
        }
    }
}

/// Whether `sent` has an integer or a string where replies have neither.
fn never_equals(sent: &Schema, shown: &Schema) -> bool {
    match (&sent.ty, &shown.ty) {
        (Type::List(sent), Type::List(shown)) | (Type::Map(sent), Type::Map(shown)) => {
            never_equals(sent, shown)
        }
        (Type::Object(sent), Type::Object(shown)) => sent
            .iter()
            .any(|(name, it)| shown.get(name).is_some_and(|shown| never_equals(it, shown))),
        (_, Type::Integer | Type::Number | Type::String | Type::Any) => false,
        _ => sent.has(Caveat::IntegerOrString),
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
