//! The last render of each file, which a merge of hand edits starts from.
//!
//! They share one file, with a line for each: its path, its hash, and its text deflated and in
//! base64. A line stands by itself, so git can join two branches' files by keeping the lines of both,
//! and a search and replace over the crate does not reach the texts.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::lock::Hash;
use crate::output::MAX_FILE_BYTES;
use crate::parallel;

/// Higher levels take several times as long, for a fifth less.
const QUICKEST: u8 = 1;

/// Texts by their hashes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bases {
    /// The paths and hashes of the lines, in order.
    listed: Vec<(String, Hash)>,
    texts: BTreeMap<Hash, Text>,
}

#[derive(Debug, Clone)]
enum Text {
    Packed(String),
    Plain(String),
}

/// A line that a file of bases is to have.
#[derive(Debug)]
pub(crate) struct Wanted<'a> {
    pub path: String,
    pub hash: Hash,
    /// The text, unless the stored one will do.
    pub text: Option<&'a str>,
}

impl Bases {
    /// Reads the lines that are sound. Others, such as conflict markers, are passed over.
    pub fn parse(text: &str) -> Self {
        let mut bases = Self::default();
        for line in text.lines() {
            if let [path, hash, packed] = line.splitn(3, '\t').collect::<Vec<_>>()[..]
                && let Some(hash) = Hash::parse(hash)
            {
                bases.listed.push((path.to_owned(), hash));
                bases.texts.insert(hash, Text::Packed(packed.to_owned()));
            }
        }
        bases
    }

    /// Adds the texts of `other`, as those of no path.
    pub fn add_texts(&mut self, other: Self) {
        self.texts.extend(other.texts);
    }

    /// Adds a text as it is, as that of no path.
    pub fn add_plain(&mut self, hash: Hash, text: String) {
        self.texts.entry(hash).or_insert(Text::Plain(text));
    }

    /// The text with this hash, if it is kept and whole.
    pub fn text(&self, hash: Hash) -> Option<String> {
        let text = match self.texts.get(&hash)? {
            Text::Plain(text) => text.clone(),
            Text::Packed(packed) => unpack(packed)?,
        };
        (Hash::of(&text) == hash).then_some(text)
    }

    pub fn has(&self, hash: Hash) -> bool {
        self.texts.contains_key(&hash)
    }

    /// The hashes of each path. After git has joined two files, a path may have several.
    pub fn by_path(&self) -> BTreeMap<&str, Vec<Hash>> {
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for (path, hash) in self.listed.iter().filter(|(path, _)| !path.is_empty()) {
            let hashes = by_path.entry(path.as_str()).or_default();
            if !hashes.contains(hash) {
                hashes.push(*hash);
            }
        }
        by_path
    }

    /// Whether the file has just these lines already.
    pub fn are(&self, wanted: &[Wanted]) -> bool {
        let lines = wanted.iter().map(|line| (&line.path, line.hash));
        wanted.iter().all(|line| line.text.is_none())
            && lines.eq(self.listed.iter().map(|(path, hash)| (path, *hash)))
    }

    /// A line for every text that is here.
    pub fn all(&self) -> Vec<Wanted<'static>> {
        let listed: BTreeSet<_> = self.listed.iter().map(|(_, hash)| hash).collect();
        let unlisted = self.texts.keys().filter(|hash| !listed.contains(hash));
        let lines = self.listed.iter().cloned().chain(unlisted.map(|hash| (String::new(), *hash)));
        lines.map(|(path, hash)| Wanted { path, hash, text: None }).collect()
    }

    /// The file with these lines.
    pub fn print(&self, wanted: &[Wanted]) -> String {
        let line = |Wanted { path, hash, text }: &Wanted| {
            let packed = match (text, self.texts.get(hash)) {
                (Some(text), _) => &pack(text),
                (None, Some(Text::Plain(text))) => &pack(text),
                (None, Some(Text::Packed(packed))) => packed,
                (None, None) => return String::new(),
            };
            format!("{path}\t{hash}\t{packed}\n")
        };
        parallel::map(wanted, line).concat()
    }
}

fn pack(text: &str) -> String {
    BASE64.encode(compress_to_vec_zlib(text.as_bytes(), QUICKEST))
}

fn unpack(packed: &str) -> Option<String> {
    let bytes = BASE64.decode(packed).ok()?;
    String::from_utf8(decompress_to_vec_zlib_with_limit(&bytes, MAX_FILE_BYTES).ok()?).ok()
}
