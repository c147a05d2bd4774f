//! Values that a manifest or an API spells another way than their Rust type, for `#[serde(with)]`.

use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::cloud::Sensitive;
pub use crate::crd_form::{key_value, name_value, one_item};
use crate::spelling::parse_time;

/// Writes a list of IDs as a list of `{id}`.
pub fn id_objects<S: Serializer>(ids: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    match serde_json::to_value(ids).map_err(S::Error::custom)? {
        Value::Array(ids) => to.collect_seq(ids.iter().map(|id| json!({"id": id}))),
        other => other.serialize(to),
    }
}

/// Writes an ID, or each of a list, as the whole number that it spells.
pub fn id_numbers<S: Serializer>(ids: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    fn number(id: Value) -> Value {
        match id {
            Value::String(text) => text
                .parse::<serde_json::Number>()
                .map_or(text.into(), Value::Number),
            Value::Array(ids) => ids.into_iter().map(number).collect(),
            other => other,
        }
    }
    number(serde_json::to_value(ids).map_err(S::Error::custom)?).serialize(to)
}

/// Writes a secret that spells a JSON object or list as that. Any other is written as it is.
pub fn secret_json<S: Serializer>(secret: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    /// Serialising a part as a secret keeps it out of an error that quotes the request.
    fn conceal(value: &Value) {
        match value {
            Value::String(text) => drop(json!(Sensitive::new(text))),
            Value::Array(items) => items.iter().for_each(conceal),
            Value::Object(fields) => fields.values().for_each(conceal),
            _ => {}
        }
    }
    let given = serde_json::to_value(secret).map_err(S::Error::custom)?;
    let parsed = given.as_str().and_then(|it| it.parse::<Value>().ok());
    let nested = parsed.filter(|it| it.is_object() || it.is_array());
    nested.inspect(conceal).unwrap_or(given).serialize(to)
}

/// Reads a time as Kubernetes writes one: whole seconds in UTC. One without a zone is in UTC, and
/// text that is no time at all is left out, because the API server would refuse the whole status.
pub fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let parse = |text: String| Some(format!("{:.0}", parse_time(&text)?));
    Ok(Option::deserialize(from)?.and_then(parse))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Forms {
        #[serde(with = "name_value")]
        specs: BTreeMap<String, String>,
        #[serde(with = "one_item")]
        gateway: Option<u8>,
        #[serde(serialize_with = "id_objects")]
        roles: Vec<String>,
        #[serde(serialize_with = "id_numbers")]
        owners: Vec<String>,
    }

    #[test]
    fn each_form_has_its_spelling() {
        let specs = json!([{"name": "b", "value": "2"}, {"name": "a", "value": "1"}]);
        let forms = Forms::deserialize(
            json!({"specs": specs, "gateway": [7], "roles": ["r"], "owners": ["7"]}),
        );
        let sorted = json!([{"name": "a", "value": "1"}, {"name": "b", "value": "2"}]);
        let expected =
            json!({"specs": sorted, "gateway": [7], "roles": [{"id": "r"}], "owners": [7]});
        assert_eq!(json!(forms.unwrap()), expected);
    }

    #[test]
    fn a_secret_in_json_is_sent_as_that_and_its_parts_stay_secret() {
        let send = |text: &str| {
            Sensitive::watch(|| secret_json(&Sensitive::new(text), serde_json::value::Serializer))
        };
        let (sent, secrets) = send(r#"{"key": ["hush"]}"#);
        assert_eq!(sent.unwrap(), json!({"key": ["hush"]}));
        assert!(secrets.contains(&Sensitive::new("hush")));
        assert_eq!(send("1234").0.unwrap(), "1234");
    }

    #[test]
    fn times_come_out_as_kubernetes_writes_them() {
        for text in [
            "2091-01-02T03:04:05.678000",
            "2091-01-02T04:04:05+01:00",
            "2091-01-02 03:04:05",
        ] {
            assert_eq!(
                time(json!(text)).unwrap().as_deref(),
                Some("2091-01-02T03:04:05Z")
            );
        }
        assert_eq!(time(json!("never")).unwrap(), None);
    }
}
