//! Puts IDs into paths, so that none can lead elsewhere.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::cloud::CloudError;

/// Everything but RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Replaces each `{name}` in `template` with the ID of that name.
pub(super) fn fill(
    template: &str,
    parents: &BTreeMap<String, String>,
    id: Option<&str>,
) -> Result<String, CloudError> {
    let mut path = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        let value = id
            .filter(|_| name == "id")
            .or(parents.get(name).map(String::as_str));
        let value = value.ok_or_else(|| {
            CloudError::not_sent(format!("no ID is known for {{{name}}} in {template}"))
        })?;
        let value = in_url(value, before).unwrap_or(value);
        // Some servers decode `%2F` before they resolve dots, so escaping alone is not enough.
        if value
            .split(['/', '\\'])
            .any(|part| matches!(part, "" | "." | ".."))
        {
            return Err(CloudError::not_sent(format!("{value:?} is not a valid ID")));
        }
        path.push_str(before);
        path.extend(utf8_percent_encode(value, ESCAPED));
        rest = after;
    }
    Ok(path + rest)
}

/// The end of an ID that is the URL of an item in `collection`, as in `https://host/v1/secrets/7`.
/// Its host is never used: requests go to the service's endpoint.
fn in_url<'a>(id: &'a str, collection: &str) -> Option<&'a str> {
    let (rest, end) = id.split_once("://")?.1.rsplit_once('/')?;
    let noun = collection.trim_end_matches('/').rsplit('/').next()?;
    (rest.rsplit_once('/')?.1 == noun).then_some(end)
}
