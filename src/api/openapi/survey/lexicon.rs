//! How a document spells its own nouns, and which of them end in `s` without being plurals.

use std::collections::{HashMap, HashSet};

use super::super::document::{Document, entries};
use super::super::endpoint::Endpoint;
use super::paths;
use crate::naming;

/// The most words of a name that are looked at, and the most that one noun has.
const MAX_WORDS: usize = 12;
const MAX_COMPOUND: usize = 4;

/// Endings of a plural and of its singular, which count only where the document has that singular.
const OTHER_PLURALS: &[(&str, &str)] = &[
    ("ves", "f"),
    ("ves", "fe"),
    ("ices", "ex"),
    ("ices", "ix"),
    ("ses", "sis"),
    ("ches", "che"),
    ("ies", "ie"),
    ("es", ""),
    ("us", "u"),
    ("people", "person"),
    ("children", "child"),
];

/// Endings of singulars that look like plurals.
const SINGULARS: &[&str] = &["aas", "alias", "news", "series", "sis", "species"];

/// [`naming::singular`], which cannot learn of more words, since 0.1 named kinds and fields by it.
pub fn usual_singular(word: &str) -> String {
    let is_singular = SINGULARS.iter().any(|end| word.ends_with(end));
    if is_singular { word.to_owned() } else { naming::singular(word) }
}

#[derive(Debug, Default)]
pub struct Lexicon {
    /// Each run of words in the name of a schema or a path parameter, by its letters.
    named: HashMap<String, String>,
    /// The words of the operations' summaries and IDs.
    said: HashSet<String>,
}

impl Lexicon {
    pub(super) fn new(document: &Document, endpoints: &[Endpoint<'_>]) -> Self {
        let mut lexicon = Self::default();
        let root = &document.root;
        let schemas = entries(&root["components"]["schemas"]).chain(entries(&root["definitions"]));
        let parameters = endpoints.iter().flat_map(|it| paths::parameters(it.path));
        let mut seen = HashSet::new();
        for name in schemas.map(|(name, _)| name).chain(parameters).filter(|it| seen.insert(*it)) {
            lexicon.learn(name);
        }
        for endpoint in endpoints {
            lexicon.said.extend(naming::words(&endpoint.text("summary").to_lowercase()));
            lexicon.said.extend(naming::words(endpoint.text("operationId")));
        }
        lexicon
    }

    fn learn(&mut self, name: &str) {
        let words = Vec::from_iter(naming::words(name).into_iter().take(MAX_WORDS));
        // Only a name of mixed case shows which of its words are acronyms.
        let is_mixed = name.contains(|c: char| c.is_ascii_lowercase());
        let spell = |word: &String| match word.to_uppercase() {
            capitals if is_mixed && word.len() > 2 && name.contains(&capitals) => capitals,
            _ => naming::kind(word),
        };
        for length in 1..=MAX_COMPOUND {
            for run in words.windows(length) {
                let capitals = |it: &str| it.bytes().filter(u8::is_ascii_uppercase).count();
                let spelt = String::from_iter(run.iter().map(spell));
                let known = self.named.entry(run.concat()).or_default();
                if capitals(&spelt) > capitals(known) {
                    *known = spelt;
                }
            }
        }
    }

    /// A path's `segment` as part of a kind's name: `NodePools` for `nodepools`.
    pub fn spelt(&self, segment: &str) -> String {
        naming::words(segment).iter().map(|word| self.word(word)).collect()
    }

    /// Likewise, in the singular.
    pub fn noun(&self, segment: &str) -> String {
        let mut words = naming::words(segment);
        let last = words.pop().map(|word| self.singular(&word));
        words.iter().chain(&last).map(|word| self.word(word)).collect()
    }

    pub fn is_plural(&self, segment: &str) -> bool {
        naming::words(segment).last().is_some_and(|word| self.singular(word) != *word)
    }

    fn word(&self, word: &str) -> String {
        self.named.get(word).cloned().unwrap_or_else(|| naming::kind(word))
    }

    /// `kubernetes` stays as it is where the document names things so, and never has `kubernete`.
    fn singular(&self, word: &str) -> String {
        let is_known = |it: &&str| self.named.contains_key(*it) || self.said.contains(*it);
        let usual = usual_singular(word);
        if is_known(&usual.as_str()) && usual != word {
            return usual;
        }
        let stems = OTHER_PLURALS.iter().filter_map(|(plural, singular)| {
            Some(format!("{}{singular}", word.strip_suffix(plural)?))
        });
        let mut others = stems.filter(|it| it.len() > 2);
        let is_a_name = self.named.contains_key(word) || word.len() < 4;
        match others.find(|it| is_known(&it.as_str())) {
            Some(other) => other,
            None if is_a_name => word.to_owned(),
            None => usual,
        }
    }
}
