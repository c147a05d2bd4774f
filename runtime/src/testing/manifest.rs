//! Checks manifests against a kind's Rust types.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::kind::Kind;
use crate::object::Object;

/// Asserts that every object of the kind `K` in `yaml` parses, and loses no field in doing so.
///
/// # Panics
///
/// If one does not, or if there is no such object. Documents of other kinds are passed over.
#[track_caller]
pub fn assert_manifest_parses<K: Kind>(yaml: &str) {
    let (kind, api_version) = (K::NAME.kind, K::NAME.api_version());
    let mut documents: Vec<Value> = match serde_saphyr::from_multiple(yaml) {
        Ok(documents) => documents,
        Err(error) => panic!("the manifest is not valid YAML: {error}"),
    };
    documents.retain(|document| {
        let group = document["apiVersion"]
            .as_str()
            .and_then(|text| text.split('/').next());
        document["kind"] == kind && group == Some(K::NAME.group)
    });
    assert!(
        !documents.is_empty(),
        "the manifest has no {kind} of {api_version}"
    );

    for document in &mut documents {
        document["spec"] = K::ENVELOPE.standardize(document["spec"].take());
        let name = &document["metadata"]["name"];
        assert_eq!(
            document["apiVersion"], api_version,
            "the apiVersion of {kind} {name}"
        );
        if let Err(problem) = parse_whole::<Object<K>>(document) {
            panic!("{kind} {name}: {problem}");
        }
    }
}

/// Parses `value`, and fails if `T` has no place for a part of it.
pub(super) fn parse_whole<T: Serialize + DeserializeOwned>(value: &Value) -> Result<T, String> {
    let parsed = T::deserialize(value).map_err(|error| error.to_string())?;
    let written = serde_json::to_value(&parsed).map_err(|error| error.to_string())?;
    let mut lost = Vec::new();
    find_lost("", value, &written, &mut lost);
    if lost.is_empty() {
        Ok(parsed)
    } else {
        Err(format!("the Rust types do not keep {}", lost.join(", ")))
    }
}

fn find_lost(path: &str, given: &Value, written: &Value, lost: &mut Vec<String>) {
    match given {
        Value::Object(fields) => {
            for (key, field) in fields {
                find_lost(&format!("{path}.{key}"), field, &written[key], lost);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find_lost(&format!("{path}[{index}]"), item, &written[index], lost);
            }
        }
        Value::Null => {}
        Value::Number(number) if number.as_f64() == written.as_f64() => {}
        _ if given == written => {}
        _ => lost.push(path.trim_start_matches('.').to_owned()),
    }
}
