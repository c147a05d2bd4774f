//! Objects that name each other. Their resources are made without those references, which updates
//! then add, and which are taken out again before the resources are deleted.

use serde_json::Value;

use super::status::Status;
use super::{Desired, Pass, update};
use crate::adapter::Remote;
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::Result;
use crate::field::Repeats;
use crate::field_path::FieldPath;

/// `spec.resource` as a create takes it.
pub(super) fn for_a_create(pass: Pass<'_>, resource: &Value) -> Value {
    let mut resource = resource.clone();
    for dependency in mutual(pass) {
        take_out(dependency, &mut resource, |_| true);
    }
    resource
}

/// Has `remote` stop naming the resources of the objects that are being deleted with it. Otherwise
/// each would wait for the other, or the cloud would refuse both deletes.
pub(super) async fn untie(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    remote: &dyn Remote,
    status: &Status,
    repeats: &mut Repeats,
) -> Result<()> {
    if mutual(pass).next().is_none() || !pass.engine.cache().is_in_a_doomed_ring(pass.key) {
        return Ok(());
    }
    let mut json = desired.json.clone();
    for dependency in mutual(pass) {
        take_out(dependency, &mut json["resource"], |name| {
            let target = pass.key.sibling(dependency.kind, name);
            let record = pass.engine.cache().record(&target);
            target != *pass.key && record.is_none_or(|it| it.is_terminating())
        });
    }
    let mut untied = Desired::of(json, false)?;
    // No other field is sent.
    let stated = cx.fields.all_stated();
    let keys = stated.as_object().into_iter().flat_map(|it| it.keys());
    let is_same = |key: &&String| desired.json["resource"][key] == untied.json["resource"][key];
    let others = Vec::from_iter(keys.filter(is_same).cloned());
    untied.options.ignore_fields.extend(others);
    update::aside(pass, cx, &untied, remote, status, repeats).await
}

fn mutual(pass: Pass<'_>) -> impl Iterator<Item = &'static Dependency> + use<> {
    let dependencies = pass.controller.dependencies.iter();
    dependencies.filter(|it| it.mutual)
}

/// Removes the names that `is_meant` accepts. Inside a list, the item that has one goes with it.
fn take_out(dependency: &Dependency, resource: &mut Value, is_meant: impl Fn(&str) -> bool) {
    let names_one = |path: &str, value: &Value| {
        let name = FieldPath::new(path).get(value).and_then(Value::as_str);
        name.is_some_and(&is_meant)
    };
    match dependency.path.rsplit_once("[]") {
        None if names_one(dependency.path, resource) => {
            FieldPath::new(dependency.path).remove(resource);
        }
        None => {}
        Some((list, inner)) => {
            FieldPath::new(&list.replace("[]", "")).visit(resource, &mut |list| {
                if let Value::Array(items) = list {
                    items.retain(|item| !names_one(inner.trim_start_matches('.'), item));
                }
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kind::KindName;

    #[test]
    fn a_name_goes_with_the_item_that_has_it() {
        let mut resource = json!({
            "aRef": "x", "bRef": "y", "cRefs": ["x", "y"],
            "rules": [{"peerRef": "x", "port": 1}, {"peerRef": "y"}, {"port": 2}],
        });
        for path in ["aRef", "bRef", "cRefs[]", "rules[].peerRef", "absent[].ref"] {
            let dependency = Dependency::resource(KindName::SECRET, path);
            take_out(&dependency, &mut resource, |name| name == "x");
        }
        let left = json!({"bRef": "y", "cRefs": ["y"], "rules": [{"peerRef": "y"}, {"port": 2}]});
        assert_eq!(resource, left);
    }
}
