//! Checks that a CustomResourceDefinition refuses the changes which no update would carry out.

use serde_json::Value;

use super::crd::without_earlier_names;
use crate::kind::{Envelope, Kind};

/// Asserts that the CRD makes every field of `spec.resource` immutable, apart from the `changeable`
/// ones. A field in a group is named `group.field`.
///
/// # Panics
///
/// With the fields that can change.
#[track_caller]
pub fn assert_crd_refuses_changes<K: Kind>(crd_yaml: &str, changeable: &[&str]) {
    let mut crd: Value = serde_saphyr::from_str(crd_yaml).expect("the CRD should be valid YAML");
    let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"];
    without_earlier_names::<K>(root);
    let spec = &root["spec"];
    let (resource, beside) = match K::ENVELOPE {
        Envelope::Bare => (spec, &["resyncPeriod"][..]),
        Envelope::Standard | Envelope::NoId => (&spec["properties"]["resource"], &[][..]),
    };
    assert!(resource.is_object(), "the CRD has no spec.resource");
    let mut open = mutable_fields(resource, "", changeable);
    open.retain(|field| !beside.contains(&field.as_str()));
    assert!(
        open.is_empty(),
        "the CRD of {} accepts changes to {}",
        K::NAME.kind,
        open.join(", ")
    );
}

/// The fields at or below `path` that no rule holds fast.
fn mutable_fields(schema: &Value, path: &str, changeable: &[&str]) -> Vec<String> {
    let rules = || {
        schema["x-kubernetes-validations"]
            .as_array()
            .into_iter()
            .flatten()
    };
    let holds_all =
        |rule: &Value| rule["rule"] == "self == oldSelf" || rule["rule"] == "[self] == [oldSelf]";
    if rules().any(holds_all) || changeable.contains(&path) {
        return Vec::new();
    }
    let Some(fields) = schema["properties"].as_object() else {
        return vec![path.to_owned()];
    };
    let dot = if path.is_empty() { "" } else { "." };
    let below = |(name, field)| mutable_fields(field, &format!("{path}{dot}{name}"), changeable);
    // A field that has no type, or several names, is held from the object around it.
    let is_compared = |field: &str| {
        let before = format!("[dyn(oldSelf).{field}]");
        rules()
            .filter_map(|rule| rule["rule"].as_str())
            .any(|rule| rule.replace("__", "").contains(&before))
    };
    let is_held = |field: &String| {
        let mut outer = field.match_indices('.').map(|(at, _)| &field[..at]);
        is_compared(field) || outer.any(is_compared)
    };
    fields
        .iter()
        .flat_map(below)
        .filter(|field| !is_held(field))
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_is_held_by_its_own_rule_or_by_one_above_it() {
        let held = json!([{"rule": "self == oldSelf"}]);
        let mut resource = json!({"properties": {
            "name": {"x-kubernetes-validations": held},
            "range": {"properties": {"min": {"x-kubernetes-validations": held}, "max": {}}},
            "size": {"x-kubernetes-validations": [{"rule": "self > 0"}]},
        }});
        assert_eq!(mutable_fields(&resource, "", &[]), ["range.max", "size"]);
        assert_eq!(mutable_fields(&resource, "", &["range.max"]), ["size"]);
        let around = json!([{"rule": "[dyn(self).range] == [dyn(oldSelf).range]"}]);
        resource["x-kubernetes-validations"] = around;
        assert_eq!(mutable_fields(&resource, "", &[]), ["size"]);
        resource["x-kubernetes-validations"] = held;
        assert!(mutable_fields(&resource, "", &[]).is_empty());
    }
}
