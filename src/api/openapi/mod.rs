//! Reads an OpenAPI 3 or Swagger 2 document into an [`Api`].
//!
//! The reader knows conventions, not services. What a document does not show is left unset, for
//! a correction or a setting to supply. Paths are relative to the API's endpoint, so `servers` and
//! `basePath` are not part of them.

mod body;
mod choices;
mod document;
mod endpoint;
mod microversion;
mod parts;
mod resource;
mod routes;
mod schema;
mod security;
mod survey;
#[cfg(test)]
mod tests;
mod union;

use super::{Api, Resource};
use crate::problem::Problem;
use crate::stages::config::Edition;
pub use document::{Document, Folder, Refusal};
use endpoint::Address;
pub use resource::selecting;
use routes::{Collection, Routes};
use schema::Expander;
pub use survey::{Found, Lexicon, Outline, PlainName, Skipped, Survey};

/// The most bytes that a document may have.
pub const MAX_BYTES: usize = 32 << 20;

/// How deep a document may nest, and how deep a schema may with its references followed.
pub const MAX_DEPTH: usize = 64;

/// How many schemas, roughly, following the references of a document may produce.
pub const MAX_EXPANSION: usize = 1_000_000;

/// Finds the plain collections that `text`, in JSON or YAML, describes. Problems call the document `name`.
///
/// # Errors
///
/// If the text is no such document or exceeds one of this module's limits, or if a resource
/// needs a `$ref` that is remote, dangling or circular.
pub fn read(name: &str, text: &str) -> Result<Api, Problem> {
    let document = Document::parse(name, text)?;
    let mut resources = Vec::new();
    if let Some((_, problem)) = endpoint::unreadable(&document).next() {
        return Err(problem);
    }
    for collection in Routes::new(&endpoint::all(&document)?).collections() {
        let collection = collection.try_map(|endpoint| Ok(endpoint.address()))?;
        resources.push(plain(&document, &collection, Edition::First)?);
    }
    resources.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Api { resources, ..about(&document) })
}

fn plain(
    document: &Document,
    collection: &Collection<Address>,
    edition: Edition,
) -> Result<Resource, Problem> {
    let collection = collection.try_map(|address| address.open(document))?;
    resource::describe(&collection, &mut Expander::new(document, edition))
}

/// What `document` says of the API as a whole.
fn about(document: &Document) -> Api {
    Api {
        title: document.info("title"),
        version: document.info("version"),
        base_path: document.base_path(),
        key_header: document.key_header(),
        security: security::read(document),
        resources: Vec::new(),
    }
}

/// The problem of the document `name`, which has more than [`MAX_BYTES`].
pub fn too_large(name: &str) -> Problem {
    document::too_big(name, &format!("is larger than {} MiB", MAX_BYTES >> 20))
}
