//! What stated operations mean for a resource's fields, paths and other settings.

use indexmap::IndexSet;

use crate::naming;
use crate::stages::api::{Operation, Resource, Schema, Type, Verb, lift};
use crate::stages::config::{
    FieldSettings, FilterMode, KindSettings, Method, OperationsSettings, Role, Stated,
};
use crate::stages::model::NAME;

/// The field that holds the ID, unless a description or a setting names another.
const ID: &str = "id";

/// Gives `resource` the parts that the operations have, before the `user`'s settings for its fields
/// apply. `settings` includes those.
pub fn prepare(resource: &mut Resource, settings: &KindSettings, user: &KindSettings) {
    let operations = &settings.operations;
    if let Some(path) = operations.path(Role::Read) {
        path.clone_into(&mut resource.item_path);
    }
    if operations.table(Role::Update).is_some() {
        resource.update.get_or_insert(Operation { verb: Verb::Put, ..Operation::default() });
    }
    if is_name_in_address(resource, operations) {
        let name = Schema { required: true, ..Type::String.into() };
        resource.create.fields.entry(NAME.to_owned()).or_insert(name);
    }
    // What is inferred has been done to the description already.
    let Some(key) = &user.api.lift else { return };
    lift(&mut resource.response, key);
    let update = resource.update.as_mut().map(|update| (Role::Update, &mut update.fields));
    for (role, fields) in update.into_iter().chain([(Role::Create, &mut resource.create.fields)]) {
        let place = operations.table(role).and_then(|table| table.request.as_ref());
        if place.is_some_and(|place| place.outer == *key) {
            lift(fields, key);
        }
    }
}

/// Takes away the parts that the operations lack. Returns the settings that follow from that.
pub fn finish(resource: &mut Resource, settings: &KindSettings) -> KindSettings {
    let operations = &settings.operations;
    let lacks = |role| operations.get(role) == Some(&Stated::Absent);
    let mut implied = KindSettings::default();
    if lacks(Role::Update) {
        resource.update = None;
    }
    if lacks(Role::Create) {
        resource.create.fields.clear();
        // What is always there has its name already, and must not be given its object's.
        implied.name_field = Some(String::new());
    }
    if is_singleton(operations) {
        resource.id_field.get_or_insert_with(|| ID.to_owned());
        implied.test.siblings = Some(false);
        return implied;
    }
    if resource.id_field.is_none() && resource.response.contains_key(ID) {
        resource.id_field = Some(ID.to_owned());
    }
    let is_addressed = is_created_at_its_id(resource, operations);
    let is_unshown = show_id(resource, is_addressed);
    implied.api.replies_lack_id = Some((is_addressed || is_unshown) && !lacks(Role::Read));
    if let Some(id) = resource.id_field.as_ref().filter(|_| lacks(Role::List)) {
        let filter = Some(FilterMode::Client);
        implied.fields.insert(id.clone(), FieldSettings { filter, ..FieldSettings::default() });
    }
    implied
}

/// Whether the stated read has no `{id}`.
pub fn is_singleton(operations: &OperationsSettings) -> bool {
    operations.table(Role::Read).is_some_and(|read| read.path.is_some() && !read.has_id())
}

/// The parameters that hold the parents' IDs, outermost first.
pub fn parents(resource: &Resource, operations: &OperationsSettings) -> Vec<String> {
    let described =
        naming::parameters(&resource.path).chain(naming::parameters(&resource.item_path));
    let is_named = is_name_in_address(resource, operations);
    let is_own = |name: &str| name == ID || (name == NAME && is_named);
    let names: IndexSet<_> =
        described.chain(operations.parents()).filter(|it| !is_own(it)).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// Whether `{name}` is the resource's own, because no call but the create has that parameter.
fn is_name_in_address(resource: &Resource, operations: &OperationsSettings) -> bool {
    let has_name = |text: &String| naming::parameters(text).any(|it| it == NAME);
    let is_in = |role: &Role| {
        operations.table(*role).is_some_and(|table| {
            let values = table.query.iter().flatten().map(|(_, value)| value);
            table.path.iter().chain(values).any(has_name)
        })
    };
    Role::ALL.into_iter().filter(is_in).eq([Role::Create])
        && ![&resource.path, &resource.item_path].into_iter().any(has_name)
}

fn is_created_at_its_id(resource: &Resource, operations: &OperationsSettings) -> bool {
    let Some(create) = operations.table(Role::Create) else {
        return operations.get(Role::Create).is_none() && resource.create.verb == Verb::Put;
    };
    let verb = create.verb.unwrap_or(resource.create.verb.into());
    create.has_id() || (create.path.is_none() && verb == Method::Put)
}

/// Gives replies the ID that they lack, since the runtime puts it there. Returns whether they did.
///
/// A create at the item's path chooses the ID, which is then the name unless a setting says otherwise.
fn show_id(resource: &mut Resource, is_addressed: bool) -> bool {
    let usual = is_addressed.then(|| NAME.to_owned());
    let Some(id) = resource.id_field.clone().or(usual) else { return false };
    let is_chosen = resource.create.fields.contains_key(&id);
    let is_shown = resource.response.contains_key(&id);
    if is_shown && !is_chosen || !(is_addressed || is_chosen || id == ID) {
        return false;
    }
    if !is_chosen && is_addressed {
        let chosen = Schema { required: true, ..Type::String.into() };
        resource.create.fields.shift_insert(0, id.clone(), chosen);
    }
    resource.response.entry(id.clone()).or_insert_with(|| Type::String.into());
    resource.id_field = Some(id);
    !is_shown
}
