//! Objects of a Kubernetes-style API, which an actuator sees as flat resources.
//!
//! `name`, `uid` and `labels` are the metadata's, `readiness` sums up the object's state, and the
//! other fields are those of `spec` and `status`. A field of the spec that has one of those names
//! is called `spec:<name>`.

use serde_json::{Map, Value, json};

const METADATA: [&str; 3] = ["name", "uid", "labels"];
const RESERVED: [&str; 5] = ["name", "uid", "labels", "readiness", "status"];

/// The `apiVersion` and `kind` of a collection's objects.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ObjectType {
    pub api_version: &'static str,
    pub kind: &'static str,
}

impl ObjectType {
    /// The object, or the part of one, that has `fields`.
    pub(crate) fn nest(self, fields: Value) -> Value {
        let mut object = json!({"apiVersion": self.api_version, "kind": self.kind, "spec": {}});
        for (name, value) in into_fields(fields) {
            match name.strip_prefix("spec:") {
                None if METADATA.contains(&name.as_str()) => object["metadata"][name] = value,
                own => object["spec"][own.unwrap_or(&name)] = value,
            }
        }
        object
    }
}

/// The reverse of [`ObjectType::nest`]. The status is there both whole and field by field.
pub(crate) fn flatten(object: Value) -> Value {
    let Some(metadata) = object.get("metadata") else {
        return object;
    };
    let mut flat = into_fields(object["status"].clone());
    flat.retain(|name, _| !RESERVED.contains(&name.as_str()));
    for (name, value) in into_fields(object["spec"].clone()) {
        let is_reserved = RESERVED.contains(&name.as_str());
        flat.insert(
            if is_reserved {
                format!("spec:{name}")
            } else {
                name
            },
            value,
        );
    }
    flat.extend(METADATA.map(|name| (name.to_owned(), metadata[name].clone())));
    flat.insert("readiness".to_owned(), readiness(&object).into());
    flat.insert("status".to_owned(), object["status"].clone());
    flat.into()
}

fn readiness(object: &Value) -> &'static str {
    let mut conditions = object["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten();
    if !object["metadata"]["deletionTimestamp"].is_null() {
        "Deleting"
    } else if conditions.any(|it| it["type"] == "Ready" && it["status"] == "True") {
        "Ready"
    } else {
        "NotReady"
    }
}

fn into_fields(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_flat_to_the_actuator() {
        let toy = ObjectType {
            api_version: "shop/v1",
            kind: "Toy",
        };
        let mut object = toy.nest(json!({"name": "a", "size": 1, "spec:name": "b"}));
        let spec = json!({"size": 1, "name": "b"});
        assert_eq!(
            object,
            json!({"apiVersion": "shop/v1", "kind": "Toy", "metadata": {"name": "a"}, "spec": spec})
        );
        assert_eq!(flatten(object.clone())["readiness"], "NotReady");

        object["status"] =
            json!({"size": 2, "age": 3, "conditions": [{"type": "Ready", "status": "True"}]});
        let flat = flatten(object.clone());
        let shown =
            ["name", "spec:name", "size", "age", "readiness"].map(|name| flat[name].clone());
        assert_eq!(json!(shown), json!(["a", "b", 1, 3, "Ready"]));
        assert_eq!(flat["status"]["size"], 2);

        object["metadata"]["deletionTimestamp"] = "2091-01-01T00:00:00Z".into();
        assert_eq!(flatten(object)["readiness"], "Deleting");
    }
}
