//! Reads the files that a document's references reach.
//!
//! A file that is missing, malformed or out of bounds is only noted. It becomes a problem when a
//! reference to it is followed.

use std::collections::HashSet;

use serde_json::Value;

use super::super::{MAX_BYTES, MAX_DEPTH, too_large};
use super::address::{self, Address, Refusal};
use super::references::Fault;
use super::{Content, Document, File, elements, entries, syntax, too_big};
use crate::problem::Problem;

/// How many files a document's references may name.
const MAX_FILES: usize = 20_000;

/// How many of them may be malformed. Each may have cost as much as aliases can.
const MAX_MALFORMED: usize = 16;

/// What a node of a tree costs beside its text, in bytes.
const NODE: usize = 64;

/// The keys whose own keys are names, which may be spelt like anything.
const NAMING: &[&str] = &[
    "$defs",
    "definitions",
    "headers",
    "parameters",
    "pathItems",
    "paths",
    "patternProperties",
    "properties",
    "requestBodies",
    "responses",
    "schemas",
    "securityDefinitions",
    "securitySchemes",
];

/// The keys that hold nothing that a kind is made of, like those that start with `x-`.
const IDLE: &[&str] =
    &["callbacks", "description", "example", "examples", "externalDocs", "webhooks"];

/// The parts of the first file that may be given by a reference, though no version provides for that.
const SECTIONS: &[&str] = &[
    "/info",
    "/servers",
    "/paths",
    "/components",
    "/components/securitySchemes",
    "/securityDefinitions",
];

/// The folder of a document's first file. Paths start there, and have no `.` or `..`.
pub trait Folder {
    /// What messages call the file at `path`.
    fn name(&self, path: &str) -> String;

    /// Its text. Nothing if it has more than `limit` bytes.
    fn read(&self, path: &str, limit: usize) -> Result<Option<String>, Refusal>;
}

/// That of a document which is only a text.
pub struct Nowhere;

impl Folder for Nowhere {
    fn name(&self, path: &str) -> String {
        path.to_owned()
    }

    fn read(&self, _: &str, _: usize) -> Result<Option<String>, Refusal> {
        Err(Refusal::Alone)
    }
}

struct Loader<'a> {
    document: Document,
    folder: &'a dyn Folder,
    /// The length of the texts so far.
    bytes: usize,
    /// What their trees cost.
    weight: usize,
    malformed: usize,
}

/// The document whose first file is at `path` in `folder`, and has this `text`.
pub fn load(
    name: &str,
    path: &str,
    text: String,
    folder: &dyn Folder,
) -> Result<Document, Problem> {
    let mut document = Document::default();
    document.files.insert(path.to_owned(), File { name: name.to_owned(), ..File::default() });
    let mut loader = Loader { document, folder, bytes: 0, weight: 0, malformed: 0 };
    loader.take_in(0, text)?;
    match std::mem::take(&mut loader.document.files[0].content) {
        Content::Malformed(flaw) => return Err(loader.document.malformed(0, &flaw)),
        Content::Tree(root) => loader.document.root = root,
        Content::Unread | Content::Refused(_) => {}
    }
    loader.document.check_version()?;
    if loader.document.files.len() > 1 {
        loader.reach()?;
    }
    let mut document = loader.document;
    for section in SECTIONS {
        let node = document.root.pointer(section).filter(|node| node["$ref"].is_string());
        let found = match node.map(|node| document.resolve(node)) {
            Some(Ok(found)) => found.clone(),
            Some(Err(problem)) if *section == "/paths" => return Err(problem),
            Some(Err(_)) | None => continue,
        };
        document.root.pointer_mut(section).into_iter().for_each(|node| inline(node, found.clone()));
    }
    Ok(document)
}

impl Loader<'_> {
    /// Reads each file that is needed to follow the first one's references, and theirs.
    fn reach(&mut self) -> Result<(), Problem> {
        let (mut pending, mut seen) = (Vec::new(), HashSet::new());
        collect(&self.document.root, false, &mut pending);
        while let Some((reference, is_naming)) = pending.pop() {
            if !seen.insert((reference.clone(), is_naming)) {
                continue;
            }
            loop {
                match self.document.find(&reference).map_err(|miss| miss.fault) {
                    Ok(target) => break collect(target, is_naming, &mut pending),
                    Err(Fault::File(file)) if self.is_unread(file) => self.read(file)?,
                    Err(_) => break,
                }
            }
        }
        Ok(())
    }

    fn is_unread(&self, file: usize) -> bool {
        matches!(self.document.files[file].content, Content::Unread)
    }

    fn read(&mut self, file: usize) -> Result<(), Problem> {
        let path = self.document.path(file).to_owned();
        self.document.files[file].name = self.folder.name(&path);
        match self.folder.read(&path, MAX_BYTES - self.bytes) {
            Ok(Some(text)) => self.take_in(file, text),
            Ok(None) => Err(self.too_large()),
            Err(refusal) => {
                self.document.files[file].content = Content::Refused(refusal);
                Ok(())
            }
        }
    }

    fn take_in(&mut self, file: usize, text: String) -> Result<(), Problem> {
        self.bytes += text.len();
        if self.bytes > MAX_BYTES {
            return Err(self.too_large());
        }
        let parsed = syntax::parse(&text);
        self.document.files[file].text = text;
        self.document.files[file].content = match parsed {
            Ok(mut tree) => {
                self.check_size(file, &tree)?;
                self.rewrite(file, &mut tree)?;
                Content::Tree(tree)
            }
            Err(flaw) if self.malformed == MAX_MALFORMED => {
                let help =
                    format!("more than {MAX_MALFORMED} of the document's files are malformed");
                return Err(self.document.malformed(file, &flaw).help(help));
            }
            Err(flaw) => {
                self.malformed += 1;
                Content::Malformed(flaw)
            }
        };
        Ok(())
    }

    fn check_size(&mut self, file: usize, tree: &Value) -> Result<(), Problem> {
        let (depth, weight) = measure(tree);
        if depth > MAX_DEPTH {
            let name = &self.document.files[file].name;
            return Err(too_big(name, &format!("nests more than {MAX_DEPTH} levels deep")));
        }
        // Written out, a node takes two bytes. Beyond that, all files together get what the parser
        // allows the aliases of one.
        self.weight += weight;
        if self.weight > self.bytes * NODE / 2 + 4 * MAX_BYTES {
            return Err(self.document.too_big("has aliases that multiply its size"));
        }
        Ok(())
    }

    fn too_large(&self) -> Problem {
        let mut problem = too_large(&self.document.files[0].name);
        if self.document.files.len() > 1 {
            problem.message += ", with the files that it refers to";
        }
        problem
    }

    /// Makes an [`Address`] of every reference under `node`.
    fn rewrite(&mut self, file: usize, node: &mut Value) -> Result<(), Problem> {
        let children = match node {
            Value::Array(items) => {
                return items.iter_mut().try_for_each(|it| self.rewrite(file, it));
            }
            Value::Object(children) => children,
            _ => return Ok(()),
        };
        for (key, child) in children {
            if let (Value::String(reference), "$ref") = (&mut *child, key.as_str()) {
                self.readdress(file, reference)?;
            }
            let mapping = (key == "discriminator").then(|| child.get_mut("mapping")).flatten();
            for mapped in
                mapping.and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut())
            {
                match mapped {
                    Value::String(it) if address::is_reference(it) => self.readdress(file, it)?,
                    _ => {}
                }
            }
            self.rewrite(file, child)?;
        }
        Ok(())
    }

    fn readdress(&mut self, from: usize, reference: &mut String) -> Result<(), Problem> {
        if from == 0 && reference.starts_with('#') {
            return Ok(());
        }
        let (written, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let file = if written.is_empty() { from } else { self.number(from, written)? };
        let stem = address::stem(self.document.path(file));
        let address = Address { file, pointer, stem }.to_string();
        let written = std::mem::replace(reference, address.clone());
        self.document.spellings.entry(address).or_insert((from, written));
        Ok(())
    }

    /// The number of the file that `written` names in the file `from`.
    fn number(&mut self, from: usize, written: &str) -> Result<usize, Problem> {
        let (path, content) = match address::path(self.document.path(from), written) {
            Ok(path) => (path, Content::Unread),
            // No path in the folder starts so.
            Err(refusal) => (format!("/{written}"), Content::Refused(refusal)),
        };
        let entry = self.document.files.entry(path);
        let file = entry.index();
        entry.or_insert(File { content, ..File::default() });
        self.document.is_named_within |= file == 0;
        if file >= MAX_FILES {
            return Err(self.document.too_big(&format!("refers to more than {MAX_FILES} files")));
        }
        Ok(file)
    }
}

/// Adds the references under `node` that a kind may need, each with whether it stands for a map of
/// names. `is_naming` says that of `node`.
fn collect(node: &Value, is_naming: bool, found: &mut Vec<(String, bool)>) {
    found.extend(node["$ref"].as_str().map(|reference| (reference.to_owned(), is_naming)));
    let mapped = entries(&node["discriminator"]["mapping"]).filter_map(|(_, it)| it.as_str());
    found.extend(mapped.map(|reference| (reference.to_owned(), false)));
    elements(node).for_each(|element| collect(element, false, found));
    for (key, child) in entries(node) {
        if is_naming || !(key.starts_with("x-") || IDLE.contains(&key)) {
            collect(child, !is_naming && NAMING.contains(&key), found);
        }
    }
}

/// Puts what `node` refers to in its place. What it has beside the reference stays.
fn inline(node: &mut Value, mut found: Value) {
    if let (Some(own), Some(found)) = (node.as_object_mut(), found.as_object_mut()) {
        own.shift_remove("$ref");
        found.append(own);
    }
    *node = found;
}

/// The depth of a tree, and its cost in bytes. Both parsers bound the first, and so this recursion.
fn measure(node: &Value) -> (usize, usize) {
    let children = elements(node).map(|element| ("", element)).chain(entries(node));
    children.fold((0, NODE + node.as_str().map_or(0, str::len)), |(depth, weight), (key, child)| {
        let (below, more) = measure(child);
        (depth.max(below + 1), weight + key.len() + more)
    })
}
