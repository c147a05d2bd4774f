//! Which resource each kind manages, for the summary of every run.

use serde::Serialize;

use super::terminal;
use crate::stages::catalog::Proof;
use crate::stages::model::Kind;

#[derive(Serialize)]
pub struct Managed<'a> {
    kind: &'a str,
    /// The service, or the client crate.
    client: &'a str,
    /// The collection's path. A client crate has none.
    path: Option<String>,
    proof: Proof,
}

impl<'a> Managed<'a> {
    pub fn new(kind: &'a Kind) -> Self {
        let collection = &kind.collection;
        let version = Some(collection.service_version.as_str()).filter(|it| !it.is_empty());
        let calls = collection.stated.as_ref();
        let stated =
            calls.and_then(|it| it.list.as_ref().or(it.create.as_ref()).or(it.read.as_ref()));
        let path = stated.map_or(&collection.path, |call| &call.path);
        let path = version.into_iter().chain([path.as_str()]).collect::<Vec<_>>();
        Self {
            kind: kind.name(),
            client: kind.client_crate.as_ref().map_or(&collection.client, |client| &client.name),
            path: kind.client_crate.is_none().then(|| format!("/{}", path.join("/"))),
            proof: kind.proof,
        }
    }
}

/// One line for each kind.
pub fn table(kinds: &[Managed<'_>]) -> Vec<String> {
    let row = |it: &Managed<'_>| {
        let path = it.path.as_deref().unwrap_or("(your calls)");
        [it.kind, it.client, path, it.proof.word()].map(str::to_owned)
    };
    terminal::table(["KIND", "CLIENT", "MANAGES", "TESTED"], kinds.iter().map(row))
}
