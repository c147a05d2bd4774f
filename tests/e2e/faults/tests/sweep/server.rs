//! The server behind a crate that was made from a document, as `tests/e2e/openapi` describes it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Instant;
use std::{env, fs};

use orc_faults::{Call, Cloud, secs};
use url::form_urlencoded;

use crate::model::text;

/// What the direct line calls the server's one service.
pub const SERVICE: &str = "server";

/// Logs in with the keys of the credentials Secret. It shares no code with the runtime's logins.
pub struct Server {
    pub keys: BTreeMap<String, String>,
    /// What all paths start with.
    pub root: String,
    /// The last token, and when it is to be replaced.
    token: RefCell<Option<(String, Instant)>>,
}

impl Server {
    /// The one whose keys are the files in `ORC_KEYS`. Without that, the API is the lab's OpenStack.
    pub fn find() -> Option<Self> {
        let key = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry.expect("a file");
            let value = fs::read_to_string(entry.path()).expect("a readable key");
            (entry.file_name().to_string_lossy().into_owned(), value.trim_end().to_owned())
        };
        let files = fs::read_dir(env::var_os("ORC_KEYS")?).expect("ORC_KEYS is a folder");
        let root = crate::setting("ORC_BASE_PATH");
        Some(Self { keys: files.map(key).collect(), root, token: RefCell::default() })
    }

    pub fn origin(&self) -> &str {
        &self.keys["endpoint"]
    }

    pub fn is_login(&self, call: &Call) -> bool {
        self.keys.get("tokenUrl") == Some(&call.path)
    }

    /// The header that lets a call in.
    pub async fn credential(&self, line: &Cloud) -> (&'static str, String) {
        if let Some(key) = self.keys.get("apiKey") {
            assert_eq!(self.keys["apiKeyHeader"], "X-API-Key", "no other header is provided for");
            return ("x-api-key", key.clone());
        }
        let fresh = self.token.borrow().clone().filter(|(_, until)| Instant::now() < *until);
        let token = match (self.keys.get("token"), fresh) {
            (Some(token), _) => token.clone(),
            (None, Some((token, _))) => token,
            (None, None) => self.log_in(line).await.0,
        };
        ("authorization", format!("Bearer {token}"))
    }

    /// A new token by OAuth2's password grant, and the seconds that it lasts.
    pub async fn log_in(&self, line: &Cloud) -> (String, u64) {
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("grant_type", "password")
            .append_pair("client_id", &self.keys["clientId"])
            .append_pair("username", &self.keys["username"])
            .append_pair("password", &self.keys["password"])
            .finish();
        let header = [("content-type", "application/x-www-form-urlencoded".to_owned())];
        let reply = line.send_with(SERVICE, "POST", &self.keys["tokenUrl"], &header, form.into());
        let grant = reply.await.ok();
        let token = text(&grant["access_token"]);
        self.token.replace(Some((token.clone(), Instant::now() + secs(20))));
        (token, grant["expires_in"].as_u64().expect("a token's lifetime"))
    }

    /// Drops the token, which has no rights in what was made after it. False if there was none.
    pub fn forget_token(&self) -> bool {
        self.token.take().is_some()
    }
}
