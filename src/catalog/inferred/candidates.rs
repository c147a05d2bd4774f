//! The names that a person might choose for the kind of one resource, the likeliest first.

use std::collections::{HashMap, HashSet};

use crate::naming::{self, names_a_version};
use crate::secret_names::is_among;
use crate::stages::api::openapi::{Lexicon, Outline};

/// Words in a schema's name that say which message it is for.
const OF_MESSAGES: &str = "array base body data describe description detail detailed details dto \
    entity extended fields full get info inspect item list lookup minimal model nullable object out \
    output read reply representation resource resp response result retrieve schema simple summary \
    verbose view wrapper";

/// Nouns that say nothing without a word before them.
const VAGUE: &str = "config configuration data detail info item metadata setting settings status";

/// Nouns that many things have, and that therefore say little below a parent.
const COMMON: &str = "access attachment check client content credential database db destination \
    endpoint entry header identity instance key list member model permissions policy pool profile \
    provider register role rule schema scope service session target token user version";

/// Words of a path that only lead to the API.
const OF_PATHS: &[&str] = &["api", "apis", "rest"];

/// A parent that has a third of all resources below it, and at least this many, is their scope.
const SCOPE: usize = 6;

pub struct Namer<'a> {
    lexicon: &'a Lexicon,
    /// What the API is called, for a noun that cannot be a kind by itself.
    api: String,
    /// Parents such as an account or a realm, which nobody would put into every name.
    scopes: HashSet<&'a str>,
    /// Whether a version can tell resources apart.
    has_versions: bool,
}

impl<'a> Namer<'a> {
    pub fn new(outlines: &'a [Outline], lexicon: &'a Lexicon, title: &str) -> Self {
        let mut below = HashMap::<_, usize>::new();
        for outline in outlines {
            if let Some(parent) = parents(outline).next() {
                *below.entry(parent).or_default() += 1;
            }
        }
        below.retain(|_, count| *count >= SCOPE.max(outlines.len() / 3));
        let api = title.split_whitespace().next().map(naming::kind).unwrap_or_default();
        let versions =
            HashSet::<_>::from_iter(outlines.iter().map(|it| Vec::from_iter(versions(it))));
        Self { lexicon, api, scopes: below.into_keys().collect(), has_versions: versions.len() > 1 }
    }

    /// How many parents it has, a scope apart.
    pub fn depth(&self, outline: &Outline) -> usize {
        parents(outline).filter(|parent| !self.scopes.contains(parent)).count()
    }

    /// The name that it would have if it were alone, and ever longer ones.
    pub fn candidates(&self, outline: &Outline) -> (Option<String>, Vec<String>) {
        let count = outline.words.len();
        let nouns = outline.words.iter().enumerate().filter(|(at, (word, is_parent))| {
            let is_root = OF_PATHS.contains(&word.as_str()) && !is_parent && at + 1 < count;
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && !is_root
                && !names_a_version(word)
        });
        let nouns = Vec::from_iter(nouns.map(|(_, (word, is_parent))| (word.as_str(), *is_parent)));
        let Some((&(last, _), outer)) = nouns.split_last() else {
            let name = outline.schema_name.iter().map(|it| naming::kind(it));
            return (None, name.filter(|it| is_fit(it)).collect());
        };
        let lexicon = self.lexicon;
        let is_singleton = outline.id_parameter.is_none();
        let noun = if is_singleton { lexicon.spelt(last) } else { lexicon.noun(last) };
        let heading = outer.last().filter(|(_, is_parent)| !is_parent).map(|(word, _)| *word);
        let schema = outline.schema_name.as_deref().and_then(|it| without_messages(it, &noun));
        // A letter is no noun, and in `/zones/{zone}/{type}/{name}` the noun is the parent's.
        let is_nameless = last.len() == 1 || outline.path.ends_with('}');
        let confirmed =
            schema.clone().filter(|it| is_nameless || is_fuller(it, &noun, &outline.path));
        // `/wheels/instances` has wheels, and `/wheels/spare` has spare wheels.
        let of_heading = || {
            schema.filter(|it| {
                heading.is_some_and(|word| it.eq_ignore_ascii_case(&lexicon.noun(word)))
            })
        };
        let of_sort = || {
            let is_sort = !is_singleton && !lexicon.is_plural(last);
            let sorted = heading.filter(|word| is_sort && lexicon.is_plural(word));
            sorted.map(|word| noun.clone() + &lexicon.noun(word))
        };
        let base =
            confirmed.clone().or_else(of_heading).or_else(of_sort).unwrap_or_else(|| noun.clone());

        let before = |word: &str, name: &str| {
            let word = lexicon.noun(word);
            let is_there = naming::folded(name).contains(&naming::folded(&word));
            if is_there { name.to_owned() } else { word + name }
        };
        let parent = outer.iter().rfind(|(_, is_parent)| *is_parent).map(|(word, _)| *word);
        let own_parent = parent.filter(|it| !self.scopes.contains(it));
        let telling =
            heading.filter(|word| !is_among(&word.to_lowercase(), VAGUE) && confirmed.is_none());
        let is_vague = is_among(&base.to_lowercase(), VAGUE);
        let qualifier = own_parent.or(telling).or(outer.last().map(|it| it.0).filter(|_| is_vague));
        let is_part = is_singleton && own_parent.is_some() && confirmed.is_none();
        let mut names = vec![match qualifier {
            Some(word) if is_vague || is_part || is_among(&base.to_lowercase(), COMMON) => {
                before(word, &base)
            }
            _ => base.clone(),
        }];
        // The parent tells most, and then all that leads up to the collection.
        names.extend(parent.map(|word| before(word, &base)));
        if outline.path.ends_with('}') {
            names.extend(outline.id_parameter.iter().map(|it| base.clone() + &lexicon.spelt(it)));
        }
        names.extend(outer.iter().rev().scan(base.clone(), |name, (word, _)| {
            *name = before(word, name);
            Some(name.clone())
        }));
        names.extend(outer.first().map(|(word, _)| before(word, &base)));
        names.extend(outer.iter().rev().scan(noun.clone(), |name, (word, _)| {
            *name = lexicon.noun(word) + name;
            Some(name.clone())
        }));
        // `/account` is the one of `/accounts` that is logged in.
        if !outline.path.contains('{')
            && (is_singleton || heading.is_some_and(|it| !lexicon.is_plural(it)))
        {
            names.push(format!(
                "Current{}",
                heading.map_or(base.clone(), |word| before(word, &base))
            ));
        }
        let versions = versions(outline).filter(|_| self.has_versions);
        names.extend(versions.map(|word| format!("{base}{}", naming::kind(word))));
        if !is_fit(&base) {
            let longer = [format!("{}{base}", self.api), format!("{noun}Item")];
            names.extend(longer.into_iter().find(|it| is_fit(it)));
        }
        let mut seen = HashSet::new();
        names.retain(|name| is_fit(name) && seen.insert(name.clone()));
        (Some(base).filter(|it| is_fit(it)), names)
    }
}

fn parents(outline: &Outline) -> impl Iterator<Item = &str> {
    outline.words.iter().filter(|(_, is_parent)| *is_parent).map(|(word, _)| word.as_str())
}

fn versions(outline: &Outline) -> impl Iterator<Item = &str> {
    outline.words.iter().map(|(word, _)| word.as_str()).filter(|it| names_a_version(it))
}

/// A schema's name without the words of messages at its ends. Nothing if it has one inside, as those
/// have that are made from an operation's name.
fn without_messages(name: &str, noun: &str) -> Option<String> {
    let (all, of_noun) = (naming::words(name), naming::words(noun));
    // A package's name may come first.
    let is_packaged = all.len() > of_noun.len() && all[0] == "api" && name.starts_with("api");
    let all = &all[usize::from(is_packaged)..];
    let is_kept = |word: &String| !is_among(word, OF_MESSAGES) || of_noun.contains(word);
    let (start, end) = (all.iter().position(is_kept)?, all.iter().rposition(is_kept)?);
    let mut words = all[start..=end].to_vec();
    words.dedup();
    words.pop_if(|last| names_a_version(last) || last.parse::<u32>().is_ok());
    if words.iter().any(|word| ["get", "list", "read", "retrieve", "with"].contains(&word.as_str()))
    {
        return None;
    }
    // The document's own capitals are better than ours.
    let (kept, written) = (words.concat(), naming::canonical_kind(name));
    let is_capitalised = name.starts_with(|c: char| c.is_ascii_uppercase());
    let name = match written.to_lowercase().find(&kept).filter(|_| is_capitalised) {
        Some(at) => naming::canonical_kind(&written[at..at + kept.len()]),
        None => naming::kind(&words.join("_")),
    };
    is_fit(&name).then_some(name)
}

/// Whether `name` is the path's `noun` with at most two words that the `path` does not have, and at
/// most one word after it.
fn is_fuller(name: &str, noun: &str, path: &str) -> bool {
    let (words, noun, path) = (naming::words(name), naming::folded(noun), naming::folded(path));
    let mut runs =
        (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| start..end));
    let is_named_after =
        |end: usize| words[end..].iter().filter(|word| !path.contains(*word)).count() <= 1;
    // `/orgs` has organizations.
    let is_spelt_out = |it: &String| it.starts_with(&noun) && naming::singular(it) == *it;
    (words.last().is_some_and(is_spelt_out)
        || runs.any(|run| words[run.clone()].concat() == noun && is_named_after(run.end)))
        && words.iter().filter(|word| !path.contains(*word)).count() <= 2
}

fn is_fit(name: &str) -> bool {
    naming::fault_of_kind(name).is_none()
}
