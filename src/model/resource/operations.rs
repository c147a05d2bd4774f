//! What stated operations mean for a resource's fields, paths and other settings.

use crate::stages::api::{Operation, Resource, Verb};
use crate::stages::config::{
    FieldSettings, FilterMode, KindSettings, OperationsSettings, Role, Stated,
};

/// The field that holds the ID, unless a description or a setting names another.
const ID: &str = "id";

/// Gives `resource` the parts that the operations have, before settings for its fields apply.
pub fn prepare(resource: &mut Resource, operations: &OperationsSettings) {
    if let Some(path) = operations.path(Role::Read) {
        path.clone_into(&mut resource.item_path);
    }
    if operations.table(Role::Update).is_some() {
        resource.update.get_or_insert(Operation { verb: Verb::Put, ..Operation::default() });
    }
}

/// Takes away the parts that the operations lack. Returns the settings that follow from that.
pub fn finish(resource: &mut Resource, operations: &OperationsSettings) -> KindSettings {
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
    if let Some(id) = resource.id_field.as_ref().filter(|_| lacks(Role::List)) {
        let filter = Some(FilterMode::Client);
        implied.fields.insert(id.clone(), FieldSettings { filter, ..FieldSettings::default() });
    }
    implied
}

/// Whether the stated read has no `{id}`.
pub fn is_singleton(operations: &OperationsSettings) -> bool {
    operations.path(Role::Read).is_some_and(|path| !path.contains("{id}"))
}
