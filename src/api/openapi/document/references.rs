//! Follows references, and says where one that leads nowhere is written.

use std::ops::Range;
use std::sync::atomic::Ordering;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::super::{MAX_BYTES, MAX_DEPTH};
use super::address::{Address, Refusal};
use super::syntax::Flaw;
use super::{Content, Document, entries};
use crate::problem::{Place, Problem};

/// How much text may be searched and copied to show problems at their lines. Later ones only name
/// their file, so that a document with many costs no more than its size.
const MAX_QUOTED: usize = 2 * MAX_BYTES;

/// A reference that cannot be followed: the one in question, or one that it leads through.
pub struct Miss<'d> {
    reference: String,
    pub fault: Fault<'d>,
}

pub enum Fault<'d> {
    /// The file of this number has no tree.
    File(usize),
    /// This node has no such key.
    Key(&'d Value, String),
    /// It leads only to more references.
    Endless,
}

impl Document {
    /// What the `$ref` of `node` points at, if it has one.
    pub fn target(&self, node: &Value) -> Result<Option<&Value>, Problem> {
        node["$ref"].as_str().map(|reference| self.follow(reference)).transpose()
    }

    /// What a reference of this document points at: a `$ref`, or one in a discriminator's `mapping`.
    pub fn follow(&self, reference: &str) -> Result<&Value, Problem> {
        self.find(reference).map_err(|miss| self.explain(&miss))
    }

    /// `node`, or the end of the chain of references that starts there.
    pub fn resolve<'d>(&'d self, mut node: &'d Value) -> Result<&'d Value, Problem> {
        for _ in 0..MAX_DEPTH {
            match self.target(node)? {
                Some(target) => node = target,
                None => return Ok(node),
            }
        }
        let reference = node["$ref"].as_str().unwrap_or_default().to_owned();
        Err(self.explain(&Miss { reference, fault: Fault::Endless }))
    }

    pub(super) fn find(&self, reference: &str) -> Result<&Value, Miss<'_>> {
        self.find_within(reference, &mut { MAX_DEPTH })
    }

    /// A pointer may lead through other references, as many as there are `detours` left.
    fn find_within(&self, reference: &str, detours: &mut usize) -> Result<&Value, Miss<'_>> {
        let miss = |fault| Miss { reference: reference.to_owned(), fault };
        let nothing = || miss(Fault::Key(&Value::Null, String::new()));
        let Address { file, pointer, .. } = Address::parse(reference).ok_or_else(nothing)?;
        let mut node = match &self.files.get_index(file).ok_or_else(nothing)?.1.content {
            _ if file == 0 => &self.root,
            Content::Tree(tree) => tree,
            _ => return Err(miss(Fault::File(file))),
        };
        let pointer = percent_decode_str(pointer).decode_utf8_lossy();
        let mut steps = pointer.split('/');
        if steps.next() != Some("") {
            return Err(nothing());
        }
        for step in steps {
            let key = step.replace("~1", "/").replace("~0", "~");
            node = loop {
                let child = node.get(&key).or_else(|| node.get(key.parse::<usize>().ok()?));
                match (child, node["$ref"].as_str()) {
                    (Some(child), _) => break child,
                    (None, None) => return Err(miss(Fault::Key(node, key))),
                    (None, Some(further)) => {
                        *detours = detours.checked_sub(1).ok_or_else(|| miss(Fault::Endless))?;
                        node = self.find_within(further, detours)?;
                    }
                }
            };
        }
        Ok(node)
    }

    fn explain(&self, miss: &Miss<'_>) -> Problem {
        let spelling = self.spellings.get(&miss.reference);
        let (from, written) = spelling.map_or((0, &miss.reference), |(from, it)| (*from, it));
        let says = |fault: &str| Problem::new(format!("the reference `{written}` {fault}"));
        let problem = match &miss.fault {
            Fault::Endless => says("leads only to more references"),
            Fault::Key(..) => says("points at nothing"),
            Fault::File(file) => match &self.files[*file].content {
                Content::Malformed(flaw) => return self.malformed(*file, flaw),
                Content::Refused(Refusal::Remote) => says("points outside the document")
                    .help("nothing is downloaded; put that file in the document's folder, and refer to it by a relative path"),
                Content::Refused(Refusal::Outside) => says("points outside the document's folder")
                    .help("only files in the first file's folder, or below it, are read; move that one there"),
                Content::Refused(Refusal::Alone) => says("points outside the document")
                    .help("bundle it into one file, so that every `$ref` starts with `#/`"),
                Content::Refused(Refusal::Unreadable(why)) => {
                    let name = &self.files[*file].name;
                    says(&format!("names a file that cannot be read: {}", [name, ": ", why].concat().trim_start_matches(": ")))
                }
                Content::Unread | Content::Tree(_) => {
                    says("names a file that was not read, as only examples and extensions need it")
                }
            },
        };
        let problem = self.at(from, problem, |text| first_value(text, written));
        match (&miss.fault, &problem.place) {
            (Fault::Key(node, key), Place::Text { .. }) if !key.is_empty() => {
                problem.suggest(key, entries(node).map(|(sibling, _)| sibling))
            }
            _ => problem,
        }
    }

    pub(super) fn malformed(&self, file: usize, flaw: &Flaw) -> Problem {
        self.at(file, Problem::new(&flaw.message), |text| {
            let mut lines = text.split_inclusive('\n');
            let start: usize = lines.by_ref().take(flaw.line.saturating_sub(1)).map(str::len).sum();
            start..start + lines.next().map_or(0, |line| line.trim_end().len())
        })
    }

    fn at(&self, file: usize, problem: Problem, span: impl Fn(&str) -> Range<usize>) -> Problem {
        let (name, text) = (&self.files[file].name, &self.files[file].text);
        if self.quoted.fetch_add(text.len(), Ordering::Relaxed) > MAX_QUOTED {
            return Problem { message: format!("{name}: {}", problem.message), ..problem };
        }
        let place = Place::Text { name: name.clone(), text: text.clone(), span: span(text) };
        Problem { place, ..problem }
    }
}

/// A tree has no positions, so this is the first place where `value` is written as a whole.
fn first_value(text: &str, value: &str) -> Range<usize> {
    let is_edge = |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || "\"',}".contains(c));
    let mut spans = text.match_indices(value).map(|(at, _)| at..at + value.len());
    let is_whole = |span: &Range<usize>| {
        is_edge(text[..span.start].chars().next_back()) && is_edge(text[span.end..].chars().next())
    };
    spans.find(is_whole).unwrap_or_default()
}
