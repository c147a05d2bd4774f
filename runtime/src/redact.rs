//! Takes out of texts and untyped values the secrets that no schema has told of.

use std::borrow::Cow;

use serde_json::{Map, Value};

pub(crate) use crate::secret_entries::entries;
use crate::secret_names::names_a_secret;

/// What is shown in place of a secret.
pub(crate) const HIDDEN: &str = "[hidden]";

/// `text` without the passwords of its URIs, their secret parameters, and private keys in PEM.
pub(crate) fn text(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains("PRIVATE KEY") {
        text = without_private_keys(&text).into();
    }
    if text.contains("://") {
        let ends_a_uri = |letter: char| letter.is_whitespace() || "\"<>`".contains(letter);
        let words = text.split_inclusive(ends_a_uri).map(|piece| {
            let word = piece.trim_end_matches(ends_a_uri);
            without_credentials(word) + &piece[word.len()..]
        });
        text = words.collect::<String>().into();
    }
    text
}

/// Applies [`text`] to every text in `value`.
pub(crate) fn texts(value: &mut Value) {
    match value {
        Value::String(own) => {
            if let Cow::Owned(redacted) = text(own) {
                *own = redacted;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(texts),
        Value::Object(fields) => fields.values_mut().for_each(texts),
        _ => {}
    }
}

/// Hides the values of those of `fields` that [`entries`] would remove.
pub(crate) fn mask_entries(fields: &mut Map<String, Value>) {
    let shallow = |(name, value): (&String, &Value)| {
        let value = if value.is_object() {
            &Value::Null
        } else {
            value
        };
        (name.clone(), value.clone())
    };
    let mut kept = Value::Object(fields.iter().map(shallow).collect());
    entries(&mut kept);
    for (name, value) in fields {
        if kept.get(name).is_none() && !value.is_null() {
            *value = HIDDEN.into();
        }
    }
}

/// Whether a server has put `value` in place of a secret: `****`, `sk-****1234`, `<redacted>`.
pub(crate) fn is_a_mask(value: &str) -> bool {
    let word = value.trim_matches(|letter: char| !letter.is_alphanumeric());
    let is_word = |it: &&str| word.eq_ignore_ascii_case(it);
    ["***", "•••"].iter().any(|it| value.contains(it))
        || ["hidden", "masked", "redacted"].iter().any(is_word)
}

/// Whether free text seems to set a secret, as in `DB_PASSWORD=a` or `{"token": "a"}`.
pub(crate) fn assigns_a_secret(text: &str) -> bool {
    let is_in_a_name = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    text.match_indices(['=', ':']).any(|(at, _)| {
        // JSON inside a JSON text has its quotes escaped. The outer keys are not free text.
        let before = text[..at].trim_end();
        let before = before.strip_suffix("\\\"").unwrap_or(before);
        let name = before.rsplit(|it| !is_in_a_name(it)).next();
        // Base64 ends in such signs, after letters that may spell anything.
        let has_value = !text[at + 1..].starts_with(['=', '"']) && !text[at..].starts_with("= ");
        has_value && name.is_some_and(|name| !name.is_empty() && names_a_secret(name))
    })
}

/// A key that has been cut short is hidden to the end of the text.
fn without_private_keys(text: &str) -> String {
    let mut blocks = text.split("-----BEGIN ");
    let mut kept = blocks.next().unwrap_or_default().to_owned();
    for block in blocks {
        let label = block.split("-----").next().unwrap_or_default();
        if label.contains("PRIVATE KEY") {
            let end = block.split_once("-----END ");
            let rest = end.and_then(|(_, end)| end.split_once("-----"));
            kept.extend([HIDDEN, rest.map_or("", |(_, rest)| rest)]);
        } else {
            kept.extend(["-----BEGIN ", block]);
        }
    }
    kept
}

/// No URL parser is used: a connection string often has several hosts or an unescaped password.
fn without_credentials(word: &str) -> String {
    let mut uris = word.split("://");
    let mut kept = uris.next().unwrap_or_default().to_owned();
    for mut rest in uris {
        kept.push_str("://");
        if let Some((user, from_the_host)) = around_password(rest) {
            kept.extend([user, ":", HIDDEN]);
            rest = from_the_host;
        }
        for part in rest.split_inclusive(['?', '&', ';']) {
            let bare = part.trim_end_matches(['?', '&', ';']);
            match bare.split_once('=') {
                Some((name, value)) if !value.is_empty() && is_secret_parameter(name) => {
                    kept.extend([name, "=", HIDDEN, &part[bare.len()..]]);
                }
                _ => kept.push_str(part),
            }
        }
    }
    kept
}

/// What stands before and after the password in `user:password@host/path`.
fn around_password(uri: &str) -> Option<(&str, &str)> {
    let ends_the_host = ['/', '?', '#'];
    let (user, rest) = uri.split_once(':')?;
    let authority = rest.split(ends_the_host).next()?;
    let is_port = authority.bytes().all(|byte| byte.is_ascii_digit());
    let at = authority.rfind('@');
    let at = at.or_else(|| rest.find('@').filter(|_| !is_port))?;
    let is_user = !user.contains(ends_the_host) && !user.starts_with('[');
    let is_a_digest = rest[at..].starts_with("@sha256:");
    (is_user && at > 0 && !is_a_digest).then(|| (user, &rest[at..]))
}

fn is_secret_parameter(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    lower == "key" || lower == "sig" || lower.ends_with("signature") || names_a_secret(name)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_uri_loses_only_its_secrets() {
        for (given, expected) in [
            ("pg://me:hush@db:5432/a", "pg://me:[hidden]@db:5432/a"),
            ("kv://:h@sh@db", "kv://:[hidden]@db"),
            ("kv://me:hu/sh@db", "kv://me:[hidden]@db"),
            (
                r#"no "a://u:p@q@h,i", b://v:w@j"#,
                r#"no "a://u:[hidden]@h,i", b://v:[hidden]@j"#,
            ),
            (
                "x:y://db;user=me;password=hush?api_key=k&page_token=2",
                "x:y://db;user=me;password=[hidden]?api_key=[hidden]&page_token=2",
            ),
        ] {
            assert_eq!(text(given), expected);
            assert_eq!(text(expected), expected);
        }
        for harmless in [
            "https://example.com:8443/@me",
            "https://example.com/a:b@c",
            "ssh://git@example.com:22/a",
            "http://[::1]:80/a@b",
            "oci://web:1.2@sha256:ab",
            "me:you@example.com",
        ] {
            assert_eq!(text(harmless), harmless);
        }
    }

    #[test]
    fn a_secret_is_noticed_inside_a_text() {
        let assigns = |text: &str| assigns_a_secret(&json!({"a": text}).to_string());
        for text in [
            "A=1 DB_PASSWORD=hush",
            r#"{"token" : "hush"}"#,
            "api-key: hush",
        ] {
            assert!(assigns(text), "{text}");
        }
        for text in [
            "role=web",
            "Holds no password",
            "http://a:80",
            "fe80::1",
            "ssh-rsa AAPw== me",
        ] {
            assert!(!assigns(text), "{text}");
        }
    }

    #[test]
    fn a_private_key_is_hidden_even_if_cut_short() {
        let public = "-----BEGIN CERTIFICATE-----\nAA\n-----END CERTIFICATE-----\n";
        let private = "-----BEGIN EC PRIVATE KEY-----\nBB\n-----END EC PRIVATE KEY-----";
        let both = format!("{public}{private}!");
        assert_eq!(text(&both), format!("{public}[hidden]!"));
        assert_eq!(text(&private[..33]), "[hidden]");
    }

    #[test]
    fn an_untyped_value_loses_the_entries_that_name_a_secret() {
        let mut value = json!({
            "host": "a", "password": "x", "token.lifespan": "60", "use_token": true,
            "deep": [{"bindCredential": ["x"], "key": "x", "port": 1}],
            "pairs": [{"key": "tier", "value": "gold"}, {"name": "DB_PASSWORD", "value": "x"}],
        });
        entries(&mut value);
        let expected = json!({
            "host": "a", "token.lifespan": "60", "use_token": true, "deep": [{"port": 1}],
            "pairs": [{"key": "tier", "value": "gold"}, {"name": "DB_PASSWORD"}],
        });
        assert_eq!(value, expected);
    }

    #[test]
    fn a_secret_is_known_by_its_name_in_any_spelling() {
        let secrets = "privatekey rootPassword secret_access_key SigningCAKey client_key_data \
            key_data api-keys kubeconfig credentials root_pw password_hash tsigkey password2";
        for name in secrets.split(' ') {
            assert!(names_a_secret(name), "{name}");
        }
        let others = "token_endpoint password_policy public_key nextPageToken access_key_id key \
            ssh_keys bypass monkey dnskey input_tokens requiredCredentials data idempotency_key";
        for name in others.split(' ') {
            assert!(!names_a_secret(name), "{name}");
        }
    }
}
