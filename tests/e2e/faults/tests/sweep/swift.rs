//! Swift's containers as JSON, which is how the checks see every resource.

use orc_faults::{Cloud, Reply};
use serde_json::{Value, json};

use crate::model::text;

pub const SERVICE: &str = "object-store";

const META: &str = "x-container-meta-";
const LISTS: [(&str, &str); 2] =
    [("read_acl", "x-container-read"), ("write_acl", "x-container-write")];

/// Sends a call below the account. A container's fields travel in headers, and its read is a `HEAD`.
pub async fn call(cloud: &Cloud, method: &str, path: &str, body: Value) -> Reply {
    let account = format!("/v1/AUTH_{}/", cloud.project_id);
    let path = path.trim_start_matches(&account);
    let whole = format!("{account}{path}");
    if path.contains(['/', '?']) {
        return cloud.send(SERVICE, method, &whole, body).await;
    }
    if method == "GET" {
        let reply = cloud.send(SERVICE, "HEAD", &whole, Value::Null).await;
        return Reply { body: fields(path, &reply), ..reply };
    }
    let mut headers = Vec::new();
    for (key, value) in body["metadata"].as_object().into_iter().flatten() {
        headers.push((format!("{META}{key}"), text(value)));
    }
    for (field, header) in LISTS {
        let entries = body[field].as_array().map(|it| Vec::from_iter(it.iter().map(text)));
        headers.extend(entries.map(|it| (header.to_owned(), it.join(","))));
    }
    let headers = Vec::from_iter(headers.iter().map(|(name, it)| (name.as_str(), it.clone())));
    cloud.send_with(SERVICE, method, &whole, &headers, Value::Null).await
}

fn fields(name: &str, reply: &Reply) -> Value {
    let mut fields = json!({"name": name, "metadata": {}, "read_acl": [], "write_acl": []});
    for (header, value) in &reply.headers {
        let value = String::from_utf8_lossy(value.as_bytes());
        if let Some(key) = header.as_str().strip_prefix(META) {
            fields["metadata"][key] = value.into();
        } else if let Some((field, _)) = LISTS.iter().find(|(_, it)| header == it) {
            fields[field] = value.split(',').collect();
        } else if header == "x-storage-policy" {
            fields["storage_policy"] = value.into();
        }
    }
    fields
}
