//! A document's files as trees, and the references within and between them.

mod address;
mod load;
mod references;
mod syntax;

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::AtomicUsize;

use indexmap::IndexMap;
use serde_json::Value;

pub use self::address::Refusal;
pub use self::load::Folder;
use self::syntax::Flaw;
use super::MAX_DEPTH;
use crate::problem::Problem;

/// A parsed document of a version that we read.
///
/// References to one place are spelt alike, whatever file they are in, and their last segment names
/// what they point at: the end of the pointer, or else the file.
#[derive(Default)]
pub struct Document {
    /// The tree of the first file.
    pub root: Value,
    /// That file and each that a reference names, by its path from the document's folder.
    files: IndexMap<String, File>,
    /// For a reference that was rewritten: the first file that has it, and its spelling there.
    spellings: HashMap<String, (usize, String)>,
    /// Whether a reference names the first file.
    is_named_within: bool,
    /// How many bytes of its files problems have taken.
    quoted: AtomicUsize,
}

#[derive(Default)]
struct File {
    /// What messages call it.
    name: String,
    text: String,
    content: Content,
}

#[derive(Default)]
enum Content {
    #[default]
    Unread,
    Refused(Refusal),
    Malformed(Flaw),
    Tree(Value),
}

impl Document {
    /// A document that is all in `text`. Problems call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problem> {
        load::load(name, "", text.trim_start_matches('\u{feff}').to_owned(), &load::Nowhere)
    }

    /// The document whose first file is at `path` in `folder`, and has this `text`.
    pub fn load(path: &str, text: String, folder: &dyn Folder) -> Result<Self, Problem> {
        load::load(&folder.name(path), path, text, folder)
    }

    /// The path and the text of each file that was read, beginning with the first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.files.iter().enumerate().filter(|(number, (_, file))| {
            *number == 0 || matches!(file.content, Content::Tree(_) | Content::Malformed(_))
        });
        files.map(|(_, (path, file))| (path.as_str(), file.text.as_str()))
    }

    /// Whether it is one file, whose name does not matter.
    pub fn is_self_contained(&self) -> bool {
        !self.is_named_within && self.files().count() == 1
    }

    fn name(&self) -> &str {
        &self.files[0].name
    }

    fn path(&self, file: usize) -> &str {
        self.files.get_index(file).map_or("", |(path, _)| path)
    }

    fn check_version(&self) -> Result<(), Problem> {
        let version = self.root.get("openapi").or_else(|| self.root.get("swagger")).map(scalar);
        let problem = match version {
            Some(version) if matches!(version.split('.').next(), Some("2" | "3")) => return Ok(()),
            Some(version) => format!("{} has the unknown OpenAPI version `{version}`", self.name()),
            None => format!("{} has no `openapi` or `swagger` key", self.name()),
        };
        Err(Problem::new(problem).help("give an OpenAPI 3.0, OpenAPI 3.1 or Swagger 2.0 document"))
    }

    /// An entry of `info`, or nothing.
    pub fn info(&self, key: &str) -> String {
        scalar(&self.root["info"][key])
    }

    /// The path of the first server's URL, with the defaults of its variables.
    pub fn base_path(&self) -> String {
        let server = &self.root["servers"][0];
        let url = entries(&server["variables"]).take(MAX_DEPTH).fold(
            scalar(&server["url"]),
            |url, (name, variable)| {
                url.replacen(&format!("{{{name}}}"), &scalar(&variable["default"]), 1)
            },
        );
        let path = match url.split_once("//") {
            Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
            None => &url,
        };
        let path = self.root["basePath"].as_str().unwrap_or(path);
        path.split('/').filter(|it| !["", "."].contains(it)).flat_map(|it| ["/", it]).collect()
    }

    /// The header that takes an API key, if the document has only one such.
    pub fn key_header(&self) -> Option<String> {
        let schemes =
            [&self.root["securityDefinitions"], &self.root["components"]["securitySchemes"]];
        let schemes =
            schemes.into_iter().flat_map(entries).filter_map(|(_, it)| self.resolve(it).ok());
        let mut headers = schemes.filter(|it| it["type"] == "apiKey" && it["in"] == "header");
        headers.next().filter(|_| headers.next().is_none())?["name"].as_str().map(str::to_owned)
    }

    pub fn too_deep(&self) -> Problem {
        self.too_big(&format!("nests more than {MAX_DEPTH} levels deep"))
    }

    /// The problem of a document that `exceeds` a limit.
    pub fn too_big(&self, exceeds: &str) -> Problem {
        too_big(self.name(), exceeds)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Document").field(&self.name()).finish()
    }
}

pub fn too_big(name: &str, exceeds: &str) -> Problem {
    Problem::new(format!("{name} {exceeds}"))
        .help("cut it down to the paths and schemas that you need")
}

/// The elements of `node`, if it is an array.
pub fn elements(node: &Value) -> impl Iterator<Item = &Value> {
    node.as_array().into_iter().flatten()
}

/// The entries of `node`, if it is an object.
pub fn entries(node: &Value) -> impl Iterator<Item = (&str, &Value)> {
    node.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Text that YAML may have taken for a number, as it does `version: 1.0`.
fn scalar(node: &Value) -> String {
    match node {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}
