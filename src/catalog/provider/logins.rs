//! The ways to log in that a document's API offers to a Secret, from its schemes and the settings.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::{Endpoint, Login};
use crate::naming;
use crate::problem::Problem;
use crate::secret_names::names_a_secret;
use crate::stages::api::{Api, Security};
use crate::stages::config::{LoginSettings, Method, OpenApi};

/// What the Secret's key `login` means without any setting.
const BUILT_IN: &[&str] = &["none", "oauth2"];

/// The keys of the Secret that say how to reach the server.
const RESERVED_KEYS: &[&str] = &["endpoint", "cacert", "login", "tls.key"];

/// What a Secret can rely on, beyond the header for an API key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Offered {
    /// The query parameter that usually takes an API key.
    pub key_query: Option<String>,
    /// Where OAuth2 tokens usually come from.
    pub token_url: Option<String>,
    /// The calls that return a token.
    pub calls: Vec<LoginCall>,
    /// What was taken from the document, or looked for there in vain.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// A call that returns a token.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LoginCall {
    /// What a Secret has in its key `login` to choose it.
    pub name: String,
    pub method: Method,
    pub path: String,
    /// Its body as JSON text, or else as the fields of a form.
    pub json: Option<String>,
    pub form: Vec<(String, String)>,
    /// The reply's fields.
    pub token: String,
    pub lifetime: Option<String>,
    /// How requests carry the token.
    pub header: String,
    pub prefix: String,
    /// The keys of the Secret that it sends.
    pub keys: Vec<String>,
}

/// The login to `api` at `endpoint`, and that endpoint as if it also had what the logins send.
/// No kind has to give those a value.
pub fn login(
    api: &Api,
    settings: &OpenApi,
    endpoint: Endpoint,
) -> Result<(Login, Endpoint), Problem> {
    let offered = Offered::new(api, settings)?;
    let blank = |name: &String| (name.clone(), String::new());
    let mut sent = endpoint.clone();
    sent.headers.extend(offered.calls.iter().map(|call| blank(&call.header)));
    sent.query.extend(offered.key_query.iter().map(blank));
    Ok((Login::Key { header: key_header(api, settings), endpoint, offered }, sent))
}

/// The header that usually takes an API key. A setting for the query goes before the document.
pub fn key_header(api: &Api, settings: &OpenApi) -> Option<String> {
    let described = api.key_header.clone().filter(|_| settings.key_query.is_none());
    settings.key_header.clone().or(described)
}

impl Offered {
    fn new(api: &Api, settings: &OpenApi) -> Result<Self, Problem> {
        let wrong = |key: &str, message: &str| Problem::new(message).at(["openapi", key]);
        if settings.key_header.is_some() && settings.key_query.is_some() {
            return Err(wrong("key-query", "an API key has one usual place")
                .help("keep `key-header` or `key-query`; a Secret can still name the other"));
        }
        if settings.key_query.as_ref().is_some_and(|name| !is_one_word(name)) {
            return Err(wrong("key-query", "this is no name of a query parameter"));
        }
        if settings.token_url.as_ref().is_some_and(|url| !is_token_url(url)) {
            return Err(wrong("token-url", "this is no URL for tokens")
                .help("give a path such as `/oauth/token`, or an http or https URL with no user"));
        }
        let Security { key_query, token_url, has_oauth } = api.security.clone();
        let key_query = key_query.filter(|name| is_one_word(name));
        let token_url = token_url.filter(|url| is_token_url(url));
        let mut notes = Vec::new();
        if settings.key_query.is_none() && key_header(api, settings).is_none() {
            notes.extend(key_query.as_deref().map(key_query_note));
        }
        if settings.token_url.is_none() && has_oauth {
            notes.push(token_url_note(token_url.as_deref()));
        }
        let constants = settings.headers.keys().chain(settings.query.keys());
        notes.extend(constants.filter(|it| names_a_secret(it)).map(|name| {
            format!("`{name}` is named like a secret, and its value in [openapi] is compiled into the manager; \
                     a Secret's `apiKey` with `openapi.key-header` or `openapi.key-query` avoids that")
        }));
        let calls = settings.logins.iter().map(|(name, call)| LoginCall::new(name, call));
        Ok(Self {
            key_query: settings.key_query.clone().or(key_query),
            token_url: settings.token_url.clone().or(token_url),
            calls: calls.collect::<Result<_, _>>()?,
            notes,
        })
    }
}

impl LoginCall {
    fn new(name: &str, settings: &LoginSettings) -> Result<Self, Problem> {
        let problem = |message: &str| Problem::new(message).at(["openapi", "logins", name]);
        let wrong = |key, message| Problem::new(message).at(["openapi", "logins", name, key]);
        if !is_name(name) || BUILT_IN.contains(&name) {
            return Err(problem("this cannot name a login")
                .help("use letters, digits, dots and dashes; `none` and `oauth2` are built in"));
        }
        let below_base = settings.path.trim_start_matches("../");
        if below_base.is_empty() || below_base.contains("//") || !naming::is_path(below_base) {
            return Err(wrong("path", "this is no path of a login").help(
                "give one below the base path, such as `/login/{username}`, or start with `../` \
                 to leave that; only a Secret's `tokenUrl` can name another host",
            ));
        }
        if settings.json.is_some() && settings.form.is_some() {
            return Err(wrong("form", "a login has one body").help("keep `json` or `form`"));
        }
        let header = settings.header.clone().unwrap_or_else(|| "Authorization".to_owned());
        if !is_name(&header) {
            return Err(wrong("header", "this cannot be sent as a header"));
        }
        let usual = if header.eq_ignore_ascii_case("authorization") { "Bearer" } else { "" };
        let mut prefix = settings.prefix.clone().unwrap_or_else(|| usual.to_owned());
        if prefix.contains(char::is_control) {
            return Err(wrong("prefix", "this cannot be sent in a header"));
        }
        if prefix.ends_with(char::is_alphanumeric) {
            prefix.push(' ');
        }

        let json = settings.json.clone().map(Value::Object);
        let form = Vec::from_iter(settings.form.clone().into_iter().flatten());
        let texts = [settings.path.as_str()].into_iter().chain(json.iter().flat_map(strings));
        let texts = texts.chain(form.iter().map(|(_, value)| value.as_str()));
        let keys: IndexSet<_> = texts.flat_map(keys_in).map(str::to_owned).collect();
        if let Some(key) = RESERVED_KEYS.iter().find(|key| keys.contains(**key)) {
            return Err(problem(&format!("a login cannot send the Secret's key `{key}`"))
                .help("that key has a meaning of its own, so choose another name"));
        }
        Ok(Self {
            name: name.to_owned(),
            method: settings.method.unwrap_or(Method::Post),
            path: settings.path.clone(),
            json: json.map(|body| body.to_string()),
            form,
            token: settings.token.clone(),
            lifetime: settings.lifetime.clone(),
            header,
            prefix,
            keys: keys.into_iter().collect(),
        })
    }
}

fn key_query_note(parameter: &str) -> String {
    format!(
        "a Secret's `apiKey` is taken to go in the query parameter `{parameter}`, which the server may log; \
         the setting `openapi.key-header` or `openapi.key-query` changes that"
    )
}

fn token_url_note(url: Option<&str>) -> String {
    let text = match url {
        Some(url) if url.contains("//") => format!(
            "OAuth2 tokens are taken to come from `{url}`, which a Secret must repeat in `tokenUrl` \
             unless its endpoint is on that server"
        ),
        Some(path) => format!("OAuth2 tokens are taken to come from `{path}` at the Secret's endpoint"),
        None => "the document has no single URL for OAuth2 tokens, so a Secret for those needs `tokenUrl`"
            .to_owned(),
    };
    format!("{text}; the setting `openapi.token-url` changes that")
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Each `{key}`, as the runtime finds them.
fn keys_in(text: &str) -> impl Iterator<Item = &str> {
    let enclosed = text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0));
    enclosed.filter(|key| is_name(key))
}

/// Whether a header or a key of a Secret can have this name.
fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn is_one_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic())
}

fn is_token_url(url: &str) -> bool {
    let is_fit = match url.split_once("://") {
        Some(("http" | "https", rest)) => !rest.split('/').next().unwrap_or(rest).contains('@'),
        other => other.is_none(),
    };
    is_fit && is_one_word(url) && !url.contains('{')
}
