//! Checks a CustomResourceDefinition against a kind's Rust types.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::{Value, json};

use super::walker::{Findings, Walker};
use crate::additions::{MoreOptions, StatusAdditions};
use crate::field_path::FieldPath;
use crate::kind::{Envelope, Kind, KindName};
use crate::object::{ObjectSpec, ObjectStatus};
use crate::renamed::Part;

/// Deserialises a Rust type from a walker.
type Probe = fn(Walker<'_>) -> serde_json::Result<()>;

/// Asserts that a CRD has the names of `K`, and that its `spec` and `status` have the same
/// properties, types, required fields and enum values as the Rust types.
///
/// Only the CRD need have limits, patterns and integer enums. A property with a `default` may be
/// required on one side only, and `spec.import.id` may be left out, as nested kinds do.
///
/// # Panics
///
/// With a list of the differences.
#[track_caller]
pub fn assert_crd_agrees<K: Kind>(crd_yaml: &str) {
    let mut crd: Value = match serde_saphyr::from_str(crd_yaml) {
        Ok(crd) => crd,
        Err(error) => panic!("the CRD is not valid YAML: {error}"),
    };
    for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
        standardize::<K>(&mut version["schema"]["openAPIV3Schema"]["properties"]);
    }
    let spec: Probe = match K::ENVELOPE {
        Envelope::Bare => |walker| K::Resource::deserialize(walker).map(drop),
        _ => |walker| ObjectSpec::<K::Resource, K::Filter>::deserialize(walker).map(drop),
    };
    let status: Probe = |walker| ObjectStatus::<K::Status>::deserialize(walker).map(drop);
    let problems = differences(&crd, K::NAME, spec, status);
    assert!(
        problems.is_empty(),
        "the CRD and the Rust types of {} disagree:\n  {}",
        K::NAME.kind,
        problems.join("\n  ")
    );
}

/// Evens out the ways in which the kind says that its envelope differs from the Rust types.
fn standardize<K: Kind>(root: &mut Value) {
    without_earlier_names::<K>(root);
    // Each API uses only some of these.
    if let Some(scope) = root.pointer_mut("/status/properties/scope/properties") {
        for name in ["project", "region", "endpoint"] {
            scope[name] = json!({"type": "string"});
        }
    }
    if let Some(credentials) = root.pointer_mut("/spec/properties/cloudCredentialsRef/properties") {
        credentials["cloudName"] = json!({"type": "string", "default": ""});
    }
    if let Some(Value::Object(options)) =
        root.pointer_mut("/spec/properties/managedOptions/properties")
    {
        options.retain(|name, _| !MoreOptions::NAMES.contains(&name.as_str()));
    }
    if let Some(Value::Object(spec)) = root.pointer_mut("/spec/properties")
        && K::ENVELOPE != Envelope::Bare
    {
        spec.remove("adopt");
        spec.remove("publish");
    }
    if let Some(status) = root["status"]["properties"].as_object_mut() {
        let further = [K::NOTES, StatusAdditions::NAMES].concat();
        status.retain(|name, _| !further.contains(&name.as_str()));
        if K::ENVELOPE == Envelope::NoId {
            status.insert("id".to_owned(), json!({"type": "string"}));
        }
    }
    if let (Envelope::Bare, Some(spec)) = (K::ENVELOPE, root["spec"]["properties"].as_object_mut())
    {
        spec.remove("resyncPeriod");
    }
}

/// Takes the earlier names of fields out of the schemas of `spec` and `status`.
pub(super) fn without_earlier_names<K: Kind>(root: &mut Value) {
    for renamed in K::RENAMED {
        let part = match (renamed.part, K::ENVELOPE) {
            (Part::Spec, Envelope::Bare) => "spec",
            (Part::Spec, _) => "spec.resource",
            (Part::Filter, _) => "spec.import.filter",
            (Part::Status, _) => "status.resource",
        };
        let keys = part.split('.').chain(renamed.within.split_terminator('.'));
        let fields = keys.fold(&mut *root, |fields, key| {
            let is_list = fields[key]["type"] == "array";
            let object = &mut fields[key];
            &mut (if is_list {
                &mut object["items"]
            } else {
                object
            })["properties"]
        });
        let earlier = fields
            .as_object_mut()
            .and_then(|it| it.remove(renamed.from));
        assert!(
            earlier.is_some(),
            "{part} of the CRD lacks the earlier name {}",
            renamed.from
        );
        // Either name will do, so the CRD requires neither.
        fields[renamed.to]["default"] = Value::Null;
    }
}

fn differences(crd: &Value, name: KindName, spec: Probe, status: Probe) -> Vec<String> {
    let mut problems = Vec::new();
    for (path, expected) in [
        ("kind", "CustomResourceDefinition"),
        ("metadata.name", &name.crd()),
        ("spec.group", name.group),
        ("spec.names.kind", name.kind),
        ("spec.names.plural", name.plural),
        ("spec.scope", "Namespaced"),
    ] {
        let found = FieldPath::new(path).get(crd).unwrap_or(&Value::Null);
        if found != expected {
            problems.push(format!("{path} is {found}, and should be {expected:?}"));
        }
    }

    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let Some(version) =
        versions.find(|found| found["name"] == name.version && found["served"] == true)
    else {
        problems.push(format!("the version {} is not served", name.version));
        return problems;
    };
    if version["subresources"]["status"] != json!({}) {
        problems.push("there is no status subresource".to_owned());
    }
    let root = &version["schema"]["openAPIV3Schema"]["properties"];
    problems.extend(compare("spec", &root["spec"], spec));
    problems.extend(compare("status", &root["status"], status));
    problems
}

fn compare(path: &str, schema: &Value, probe: Probe) -> Vec<String> {
    let walk = |omit: Option<&str>| {
        let findings = RefCell::new(Findings::default());
        let result = probe(Walker::new(path, schema, omit, &findings));
        (result, findings.into_inner())
    };

    let (
        result,
        Findings {
            mut problems,
            properties,
        },
    ) = walk(None);
    if let Err(error) = result {
        problems.push(format!("{path} cannot be read: {error}"));
        return problems;
    }
    // Serde does not tell which fields are required, so try without each in turn.
    for property in properties.iter().filter(|property| !property.has_default) {
        let path = &property.path;
        match (property.required, walk(Some(path)).0.is_err()) {
            (true, false) => problems.push(format!("{path} is required only in the CRD")),
            (false, true) => problems.push(format!("{path} is required only in Rust")),
            _ => {}
        }
    }
    problems
}
