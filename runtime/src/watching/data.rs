//! Typed reads of a ConfigMap's or a Secret's data.

use std::any::type_name;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::cloud::{Certificate, HandedOut, Sensitive};
use crate::cluster::SecretData;
use crate::error::{Error, Poll, Result};
use crate::kind::KindName;

/// A ConfigMap or a Secret as a hook has read it. One that does not exist has no keys.
///
/// A value that does not parse is a terminal error, which lasts until the object that holds it
/// changes. No error quotes a Secret's value, and `Debug` shows only keys.
#[derive(Clone)]
pub struct Watched {
    kind: KindName,
    name: String,
    data: Option<Arc<SecretData>>,
    secrets: HandedOut,
}

impl Watched {
    pub(super) fn new(
        kind: KindName,
        name: &str,
        data: Option<Arc<SecretData>>,
        secrets: HandedOut,
    ) -> Self {
        let name = name.to_owned();
        Self {
            kind,
            name,
            data,
            secrets,
        }
    }

    /// Whether there is such an object.
    pub fn exists(&self) -> bool {
        self.data.is_some()
    }

    /// Its keys, in order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.data.iter().flat_map(|data| data.keys());
        keys.map(String::as_str)
    }

    /// The value under `key` as it is stored.
    pub fn bytes(&self, key: &str) -> Option<&[u8]> {
        self.data.as_ref()?.get(key).map(Vec::as_slice)
    }

    /// The value under `key`, if there is one, as a `String`, a number or whatever else parses.
    pub fn get<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        self.parsed(key, str::parse)
    }

    /// [`Self::get`], or a wait until the object exists and has the key.
    pub fn require<T: FromStr<Err: Display>>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.wait_for(key))
    }

    /// [`Self::require`] for text that must stay out of logs and messages.
    pub fn sensitive(&self, key: &str) -> Result<Sensitive> {
        self.require::<String>(key)
            .map(|text| self.secrets.add(text))
    }

    /// The YAML or JSON document under `key`, or a wait until there is one.
    pub fn document<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let parsed = self.parsed(key, |text| serde_saphyr::from_str(text))?;
        parsed.ok_or_else(|| self.wait_for(key))
    }

    /// What a Secret of the type `kubernetes.io/tls` holds, or a wait until it has both its values.
    pub fn certificate(&self) -> Result<Certificate> {
        // Some issuers make the Secret with empty values, and fill them in later.
        let value = |key| (self.bytes(key).filter(|it| !it.is_empty())).ok_or(self.wait_for(key));
        Certificate::from_pem(value("tls.crt")?, value("tls.key")?, &self.secrets)
            .map_err(|fault| Error::transient(format!("{}: {fault}", self.title())))
    }

    fn parsed<T, E: Display>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let Some(bytes) = self.bytes(key) else {
            return Ok(None);
        };
        let fault =
            |fault: &str| Error::terminal(format!("key {key:?} of {} {fault}", self.title()));
        let text = str::from_utf8(bytes).map_err(|_| fault("is not UTF-8 text"))?;
        parse(text).map(Some).map_err(|error| match self.kind {
            // A parser's message may quote what it was given.
            KindName::SECRET => fault(&format!("is not a valid {}", type_name::<T>())),
            _ => fault(&format!("is invalid: {error}")),
        })
    }

    fn wait_for(&self, key: &str) -> Error {
        let message = match self.data {
            Some(_) => format!("Waiting for {} to have the key {key:?}", self.title()),
            None => format!("Waiting for {} to be created", self.title()),
        };
        Error::waiting(message, Poll::Watch)
    }

    fn title(&self) -> String {
        format!("{}/{}", self.kind.kind, self.name)
    }
}

impl fmt::Debug for Watched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.title(), Vec::from_iter(self.keys()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn holding(kind: KindName, value: &[u8]) -> Watched {
        let data = [("k".to_owned(), value.to_vec())].into();
        Watched::new(kind, "a", Some(Arc::new(data)), HandedOut::default())
    }

    #[test]
    fn values_are_parsed_and_what_is_missing_is_waited_for() {
        let map = holding(KindName::CONFIG_MAP, b"7");
        assert_eq!(map.get("k").unwrap(), Some(7));
        assert_eq!(map.get::<u8>("other").unwrap(), None);
        let wait = map.require::<u8>("other").unwrap_err().to_string();
        assert_eq!(wait, "Waiting for ConfigMap/a to have the key \"other\"");
        let wait = Watched::new(KindName::SECRET, "a", None, HandedOut::default()).sensitive("k");
        let wait = wait.unwrap_err().to_string();
        assert_eq!(wait, "Waiting for Secret/a to be created");

        for text in ["a: [1]", r#"{"a": [1]}"#] {
            let map = holding(KindName::CONFIG_MAP, text.as_bytes());
            let document: BTreeMap<String, Vec<u8>> = map.document("k").unwrap();
            assert_eq!(document["a"], [1]);
        }
        let binary = holding(KindName::CONFIG_MAP, b"\xff").get::<String>("k");
        assert!(binary.unwrap_err().to_string().contains("not UTF-8"));
    }

    #[test]
    fn nothing_quotes_a_secret() {
        let secret = holding(KindName::SECRET, b"port: hunter2");
        let error = secret.document::<BTreeMap<String, u16>>("k").unwrap_err();
        let said = format!("{error} {secret:?}");
        assert!(
            said.contains("Secret/a") && !said.contains("hunter2"),
            "{said}"
        );
    }
}
