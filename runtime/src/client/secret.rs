//! The Secret from which a client is made.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use url::Url;

use super::error::{Error, Result};
use crate::cloud::Sensitive;

/// The data of the Secret that an object's `cloudCredentialsRef` names. This is a tenant's input.
///
/// Every value is hidden wherever an error quotes it, unless it was read as a
/// [setting](Self::setting).
pub struct Secret {
    data: BTreeMap<String, Vec<u8>>,
    settings: Mutex<BTreeSet<String>>,
}

impl Secret {
    /// A Secret with these keys and values.
    pub fn new<K: Into<String>, V: Into<Vec<u8>>>(data: impl IntoIterator<Item = (K, V)>) -> Self {
        let data = data.into_iter();
        Self {
            data: data
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            settings: Mutex::default(),
        }
    }

    /// Whether it has `key`.
    pub fn has(&self, key: &str) -> bool {
        self.data.contains_key(key)
    }

    /// The value of `key`, as it is.
    pub fn bytes(&self, key: &str) -> Result<&[u8]> {
        let missing = || Error::try_again(format!("the Secret has no key {key:?}"));
        self.data.get(key).map(Vec::as_slice).ok_or_else(missing)
    }

    /// The text under `key`, without the line end that a file leaves on it.
    pub fn text(&self, key: &str) -> Result<&str> {
        let unfit = |_| Error::try_again(format!("key {key:?} of the Secret is not UTF-8 text"));
        let text = str::from_utf8(self.bytes(key)?).map_err(unfit)?;
        Ok(text.trim_end_matches(['\r', '\n']))
    }

    /// [`Self::text`] for a value that messages may show, such as a host or a user's name.
    pub fn setting(&self, key: &str) -> Result<&str> {
        self.settings.lock().insert(key.to_owned());
        self.text(key)
    }

    /// What messages must not show. The password in a URL is among it, even in a setting.
    pub(super) fn hidden(&self) -> Vec<Sensitive> {
        let settings = self.settings.lock();
        let mut hidden = Vec::new();
        for (key, value) in &self.data {
            let text = String::from_utf8_lossy(value);
            if !settings.contains(key) {
                hidden.push(Sensitive::new(text.trim()));
            }
            if let Some(password) = password_in(&text) {
                let decoded = percent_decode_str(&password).decode_utf8_lossy();
                hidden.extend([Sensitive::new(decoded), Sensitive::new(&password)]);
            }
        }
        hidden
    }
}

/// The password of `text`, if that is a URL with one.
pub(super) fn password_in(text: &str) -> Option<String> {
    Some(Url::parse(text).ok()?.password()?.to_owned())
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Secret").field(&self.data.keys()).finish()
    }
}
