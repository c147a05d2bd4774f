//! Turns a status into keys that can name environment variables.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::redact;

/// The longest key of a ConfigMap.
const LONGEST_KEY: usize = 253;

/// The texts that fall under one key, by their true paths.
type Gathered = BTreeMap<String, BTreeMap<Vec<String>, Vec<String>>>;

/// `id`, and each scalar of `status.resource` under its path with underscores. One in a list is
/// there with its index, and also without, joined to the others by commas.
///
/// Whatever looks like a secret is left out, as are two paths that would share a key.
pub(super) fn of(id: Option<&str>, resource: Option<&Value>) -> BTreeMap<String, String> {
    let (mut resource, mut gathered) = (resource.cloned().unwrap_or_default(), Gathered::new());
    redact::entries(&mut resource);
    gather(&resource, &[], &[], &mut gathered);
    let sole = |(key, paths): (String, BTreeMap<_, Vec<String>>)| {
        let texts = paths.values().next().filter(|_| paths.len() == 1)?;
        (1..=LONGEST_KEY)
            .contains(&key.len())
            .then(|| (key, texts.join(",")))
    };
    let mut data = BTreeMap::from_iter(gathered.into_iter().filter_map(sole));
    data.extend(id.map(|id| ("id".to_owned(), id.to_owned())));
    data
}

/// `path` leads to `value`, and `names` is that path without its indexes.
fn gather(value: &Value, path: &[String], names: &[String], into: &mut Gathered) {
    let with = |path: &[String], step: String| [path, &[step]].concat();
    let text = match value {
        Value::Null => return,
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                gather(item, &with(path, index.to_string()), names, into);
            }
            return;
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                gather(
                    field,
                    &with(path, name.clone()),
                    &with(names, name.clone()),
                    into,
                );
            }
            return;
        }
        Value::String(text) if is_unfit(text) => return,
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    };
    for path in [path].into_iter().chain((path != names).then_some(names)) {
        let key = path
            .join("_")
            .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let texts = into.entry(key).or_default().entry(path.to_vec());
        texts.or_default().push(text.clone());
    }
}

/// No process starts with a NUL in its environment.
fn is_unfit(text: &str) -> bool {
    text.contains('\0')
        || text.contains(redact::HIDDEN)
        || redact::text(text) != text
        || redact::assigns_a_secret(text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lists_are_there_item_by_item_and_joined() {
        let resource = json!({
            "id": "inner", "up": true, "mtu": 1450, "tags": ["a", "b"], "pair": {"os:type": "x"},
            "ports": [{"ips": [{"ip": "10.0.0.1"}, {"ip": "fd00::1"}]}],
        });
        let expected = json!({
            "id": "7", "up": "true", "mtu": "1450", "pair_os_type": "x",
            "tags": "a,b", "tags_0": "a", "tags_1": "b",
            "ports_ips_ip": "10.0.0.1,fd00::1",
            "ports_0_ips_0_ip": "10.0.0.1", "ports_0_ips_1_ip": "fd00::1",
        });
        assert_eq!(json!(of(Some("7"), Some(&resource))), expected);
    }

    #[test]
    fn secrets_and_keys_that_clash_are_left_out() {
        let resource = json!({
            "labels": {"db_password": "a", "a-b": "1", "a.b": "2", "x".repeat(300): "3"},
            "metadata": [{"key": "API_TOKEN", "value": "a"}],
            "url": "postgres://me:a@db/shop", "note": "run with DB_PASSWORD=a", "raw": "a\0",
        });
        let expected = json!({"metadata_key": "API_TOKEN", "metadata_0_key": "API_TOKEN"});
        assert_eq!(json!(of(None, Some(&resource))), expected);
    }
}
