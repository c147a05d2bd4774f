//! What a description says of how to log in.

/// A name or a URL is known only if the description's security schemes agree on it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Security {
    /// The query parameter that takes an API key.
    pub key_query: Option<String>,
    /// Where OAuth2 tokens come from. It is a path if that is the API's own server.
    pub token_url: Option<String>,
    /// Whether any scheme is OAuth2 or OpenID Connect.
    pub has_oauth: bool,
}
