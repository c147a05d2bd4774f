//! The keys of the Secret. It is a tenant's input, and no error quotes a value from it.

use url::Url;

use crate::cloud::provider::parse_endpoint;
use crate::cloud::{CloudError, Credentials};

#[derive(Clone, Copy)]
pub(super) struct Secret<'a>(pub &'a Credentials);

/// The Secret's `endpoint`.
pub(super) struct Endpoint {
    /// Without the API's base path.
    server: Url,
    /// With it.
    pub root: Url,
}

impl<'a> Secret<'a> {
    /// A value that is not blank.
    pub(super) fn bytes(self, key: &str) -> Option<&'a [u8]> {
        let bytes = self.0.data.get(key).map(Vec::as_slice);
        bytes.filter(|bytes| !bytes.trim_ascii().is_empty())
    }

    /// A value that is not blank, without what an editor adds around it.
    pub(super) fn text(self, key: &str) -> Result<Option<&'a str>, CloudError> {
        let text = str::from_utf8(self.bytes(key).unwrap_or_default())
            .map_err(|_| CloudError::not_sent(format!("key {key:?} is not UTF-8 text")))?;
        let text = text
            .trim_start_matches('\u{feff}')
            .trim_end_matches(['\r', '\n']);
        Ok(Some(text).filter(|text| !text.trim().is_empty()))
    }

    /// A value in which spaces at the ends can mean nothing.
    pub(super) fn word(self, key: &str) -> Result<Option<&'a str>, CloudError> {
        Ok(self.text(key)?.map(str::trim))
    }

    pub(super) fn required(self, key: &str) -> Result<&'a str, CloudError> {
        self.text(key)?
            .ok_or_else(|| CloudError::not_sent(format!("the Secret has no key {key:?}")))
    }

    /// The first of `keys` that has a value.
    pub(super) fn first_of<'k>(self, keys: &[&'k str]) -> Option<&'k str> {
        let has = |key: &&str| !matches!(self.text(key), Ok(None));
        keys.iter().copied().find(has)
    }

    pub(super) fn endpoint(self, base_path: &str) -> Result<Endpoint, CloudError> {
        let given = parse_endpoint(self.required("endpoint")?)
            .map_err(|error| error.context("key \"endpoint\""))?;
        let path = given.path().trim_end_matches('/');
        let base = base_path.trim_end_matches('/');
        let prefix = path.strip_suffix(base).unwrap_or(path);
        let (mut server, mut root) = (given.clone(), given.clone());
        server.set_path(prefix);
        root.set_path(&format!("{prefix}{base}"));
        Ok(Endpoint { server, root })
    }

    /// The `tokenUrl`. The Secret's owner chose it, so it may be on any host.
    pub(super) fn token_url(self, endpoint: &Endpoint) -> Result<Option<Url>, CloudError> {
        let resolve = |given| endpoint.resolve(given);
        (self.word("tokenUrl")?.map(resolve).transpose())
            .map_err(|error| error.context("key \"tokenUrl\""))
    }
}

impl Endpoint {
    /// A whole URL, or a path: from the server if it starts with `/`, and else from the base path.
    pub(super) fn resolve(&self, reference: &str) -> Result<Url, CloudError> {
        let (from, reference) = match reference.strip_prefix('/') {
            Some(path) if !path.starts_with('/') => (&self.server, format!("./{path}")),
            _ => (&self.root, reference.to_owned()),
        };
        let mut folder = from.clone();
        folder.set_path(&format!("{}/", from.path().trim_end_matches('/')));
        let joined = folder.join(&reference);
        let mut url = parse_endpoint(joined.as_ref().map_or("", Url::as_str))?;
        url.set_query(joined.as_ref().ok().and_then(Url::query));
        Ok(url)
    }
}
