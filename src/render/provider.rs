//! `crate.provider` in the templates' context.

use serde::Serialize;

use crate::stages::catalog::{self, Login};

#[derive(Debug, Serialize)]
pub struct Provider<'a> {
    #[serde(flatten)]
    provider: &'a catalog::Provider,
    /// `login` in an older form, which users' templates may read.
    plain: Option<Plain<'a>>,
}

#[derive(Debug, Serialize)]
struct Plain<'a> {
    base_path: &'a str,
    key_header: Option<&'a str>,
    headers: &'a [(String, String)],
    query: &'a [(String, String)],
}

impl<'a> Provider<'a> {
    pub fn new(provider: &'a catalog::Provider) -> Self {
        let plain = match &provider.login {
            Login::Keystone | Login::Client => None,
            Login::Key { header, endpoint, .. } => Some(Plain {
                base_path: &endpoint.base_path,
                key_header: header.as_deref(),
                headers: &endpoint.headers,
                query: &endpoint.query,
            }),
        };
        Self { provider, plain }
    }
}
