//! What a `$ref` says, and the form in which a loaded document has it.

use std::fmt;
use std::path::Path;

use percent_encoding::percent_decode_str;

/// The longest path of a file, in bytes.
const MAX_PATH: usize = 1024;

/// Why the file that a reference names was not read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// It has a scheme or a host.
    Remote,
    /// It is not in the document's folder.
    Outside,
    /// The document is only a text, and has no folder.
    Alone,
    /// The system's reason.
    Unreadable(String),
}

/// A place in one of a document's files.
///
/// It is spelt `#POINTER` in the first file, and `@FILE#POINTER` or `@FILE/NAME` in another. So
/// references to one place are equal, and the last segment of each names what it points at.
pub struct Address<'a> {
    /// The file's number.
    pub file: usize,
    /// A JSON pointer, as a URL has it.
    pub pointer: &'a str,
    /// What the file is called, without its extension.
    pub stem: &'a str,
}

impl<'a> Address<'a> {
    pub fn parse(reference: &'a str) -> Option<Self> {
        let (place, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let (file, stem) = place.split_once('/').unwrap_or((place, ""));
        let file = if place.is_empty() { 0 } else { file.strip_prefix('@')?.parse().ok()? };
        Some(Self { file, pointer, stem })
    }
}

impl fmt::Display for Address<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file, self.pointer) {
            (0, pointer) => write!(f, "#{pointer}"),
            (file, "") => write!(f, "@{file}/{}", self.stem.replace('#', "")),
            (file, pointer) => write!(f, "@{file}#{pointer}"),
        }
    }
}

/// The file that `written` names in the file `from`. Both paths start at the document's folder.
pub fn path(from: &str, written: &str) -> Result<String, Refusal> {
    let written = percent_decode_str(written).decode_utf8_lossy().replace('\\', "/");
    let has_scheme = written.split('/').next().is_some_and(|first| first.contains(':'));
    if has_scheme || written.starts_with("//") {
        return Err(Refusal::Remote);
    }
    if written.starts_with('/') {
        return Err(Refusal::Outside);
    }
    let mut segments: Vec<_> = from.split('/').collect();
    segments.pop();
    for segment in written.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop().ok_or(Refusal::Outside)?,
            name => segments.push(name),
        }
    }
    let path = segments.join("/");
    if path.len() > MAX_PATH {
        return Err(Refusal::Unreadable(format!("its path has more than {MAX_PATH} bytes")));
    }
    Ok(path)
}

pub fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Whether a value of a discriminator's `mapping` is a reference, and not a schema's name.
pub fn is_reference(mapped: &str) -> bool {
    mapped.contains(['#', '/', '\\'])
        || [".json", ".yaml", ".yml"].iter().any(|it| mapped.ends_with(it))
}
