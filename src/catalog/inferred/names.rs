//! Gives each resource of a document the name that a person would choose for its kind.

use std::collections::{HashMap, HashSet};

use super::kinds;
use crate::naming;
use crate::stages::api::openapi::Outline;
use crate::stages::config::Edition;

/// Words in a schema's name that say which message it is for.
const OF_MESSAGES: &[&str] = &[
    "base",
    "body",
    "data",
    "detail",
    "detailed",
    "details",
    "dto",
    "full",
    "get",
    "info",
    "item",
    "list",
    "minimal",
    "model",
    "nullable",
    "object",
    "out",
    "output",
    "read",
    "reply",
    "representation",
    "resource",
    "response",
    "result",
    "retrieve",
    "schema",
    "simple",
    "summary",
    "view",
];

/// Nouns that say nothing without their parent's.
const VAGUE: &[&str] = &[
    "config",
    "configuration",
    "data",
    "detail",
    "info",
    "item",
    "metadata",
    "setting",
    "settings",
    "status",
];

/// Words of a path that say nothing of a resource.
const OF_PATHS: &[&str] = &["api", "apis", "rest"];

pub struct Names {
    pub kind: String,
    /// A shorter name, which other kinds may have too.
    pub alias: Option<String>,
    /// Its name in the first edition, if that is another.
    pub former: Option<String>,
}

/// The names of each of `outlines`. No resource gets a name that the first edition gave to another.
pub fn of(outlines: &[Outline], edition: Edition) -> Vec<Names> {
    let mut plain = Vec::from_iter(
        outlines.iter().enumerate().filter_map(|(at, it)| Some((at, it.plain_name.as_ref()?))),
    );
    plain.sort_by_key(|(_, name)| &name.path);
    let given = kinds::names(&Vec::from_iter(plain.iter().map(|(_, it)| (*it).clone())));
    let first: HashMap<_, _> = plain.iter().map(|(at, _)| *at).zip(given).collect();
    let mut owners: HashMap<_, _> = first.iter().map(|(at, (name, _))| (key(name), *at)).collect();
    let mut chosen: HashMap<_, _> =
        first.iter().filter(|_| edition.is_first()).map(|(at, it)| (*at, it.0.clone())).collect();
    if edition.is_first() {
        owners
            .extend(first.iter().filter_map(|(at, (_, alias))| Some((key(alias.as_ref()?), *at))));
    }

    let candidates = Vec::from_iter(outlines.iter().map(candidates));
    // Of those that want one name, an item that a `POST` makes has a better claim than a mere link.
    let claim =
        |at: usize| (!outlines[at].is_made_by_post(), outlines[at].path.matches('{').count());
    for round in 0..candidates.iter().map(Vec::len).max().unwrap_or(0) {
        let mut wanted = HashMap::<_, Vec<_>>::new();
        for at in (0..outlines.len()).filter(|at| !chosen.contains_key(at)) {
            let name = candidates[at].get(round).map(|it| key(it));
            if let Some(name) = name.filter(|it| owners.get(it).is_none_or(|owner| *owner == at)) {
                wanted.entry(name).or_default().push(at);
            }
        }
        for (name, mut rivals) in wanted {
            rivals.sort_by_key(|at| claim(*at));
            let (best, next) = (rivals[0], rivals.get(1));
            if next.is_none_or(|next| {
                claim(*next) != claim(best)
                    && (claim(*next).0 != claim(best).0 || claim(best).1 == 0)
            }) {
                owners.insert(name, best);
                chosen.insert(best, candidates[best][round].clone());
            }
        }
    }
    let mut taken: HashSet<_> = owners.into_keys().collect();
    let name = |(at, candidates): (usize, &Vec<String>)| {
        let kind = chosen.remove(&at).unwrap_or_else(|| {
            let stem = candidates.last().map_or("Item", |it| &it[..it.len().min(44)]);
            let mut numbered =
                (1..).map(
                    |number| if number == 1 { stem.to_owned() } else { format!("{stem}{number}") },
                );
            numbered.find(|it| taken.insert(key(it))).unwrap_or_default()
        });
        let (former, alias) = first.get(&at).cloned().unzip();
        let short = || candidates.first().filter(|it| **it != kind && !edition.is_first()).cloned();
        Names {
            alias: alias.flatten().or_else(short),
            former: former.filter(|it| *it != kind),
            kind,
        }
    };
    candidates.iter().enumerate().map(name).collect()
}

/// What two names must differ in: Kubernetes knows a kind by its plural, in lower case.
fn key(name: &str) -> String {
    naming::plural(&naming::singular(&name.to_lowercase()))
}

/// Ever longer names, each with a further word of the path in front.
fn candidates(outline: &Outline) -> Vec<String> {
    let is_noun = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && !OF_PATHS.contains(&word)
            && !is_version(word)
    };
    let words = Vec::from_iter(outline.words.iter().filter(|(word, _)| is_noun(word)));
    let Some(((last, _), outer)) = words.split_last().map(|(last, outer)| (*last, outer)) else {
        return outline
            .schema_name
            .iter()
            .map(|it| naming::kind(it))
            .filter(|it| is_fit(it))
            .collect();
    };
    let noun = if outline.id_parameter.is_some() { singular(last) } else { naming::kind(last) };
    let own = outline.schema_name.as_deref().and_then(|it| of_schema(it, &noun));
    let base = own.clone().unwrap_or_else(|| noun.clone());
    let before = |word: &str, name: &str| {
        let word = singular(word);
        if naming::folded(name).contains(&naming::folded(&word)) {
            name.to_owned()
        } else {
            word + name
        }
    };
    let mut names = vec![base.clone()];
    // The parent tells most, and then all that leads up to the collection.
    names.extend(
        outer.iter().rfind(|(_, is_parent)| *is_parent).map(|(word, _)| before(word, &base)),
    );
    names.extend(outer.iter().rev().scan(base.clone(), |name, (word, _)| {
        *name = before(word, name);
        Some(name.clone())
    }));
    names.extend(outer.first().map(|(word, _)| before(word, &base)));
    names.extend(outer.iter().rev().scan(noun.clone(), |name, (word, _)| {
        *name = singular(word) + name;
        Some(name.clone())
    }));
    let versions = outline.words.iter().filter(|(word, _)| is_version(word));
    names.extend(versions.map(|(word, _)| format!("{base}{}", naming::kind(word))));
    let is_vague =
        |name: &String| VAGUE.contains(&name.to_lowercase().as_str()) && !outer.is_empty();
    let mut seen = HashSet::new();
    names.retain(|name| is_fit(name) && !is_vague(name) && seen.insert(name.clone()));
    if names.is_empty() {
        names.extend(Some(format!("{noun}Item")).filter(|it| is_fit(it)));
    }
    names
}

/// A schema's name without the words of messages, if it is then a fuller form of the path's `noun`.
fn of_schema(name: &str, noun: &str) -> Option<String> {
    let (all, of_noun) = (naming::words(name), naming::words(noun));
    let is_kept = |word: &String| !OF_MESSAGES.contains(&word.as_str()) || of_noun.contains(word);
    let (start, end) = (all.iter().position(is_kept)?, all.iter().rposition(is_kept)?);
    let mut words = all[start..=end].to_vec();
    words.pop_if(|last| is_version(last) || last.parse::<u32>().is_ok());
    let kept = words.concat();
    // The document's own capitals are better than ours.
    let written = naming::canonical_kind(name);
    let at = written
        .to_lowercase()
        .find(&kept)
        .filter(|_| name.starts_with(|c: char| c.is_ascii_uppercase()));
    let name = at.map_or_else(
        || naming::kind(&words.join("_")),
        |at| naming::canonical_kind(&written[at..at + kept.len()]),
    );
    let is_plural = kept.ends_with(&naming::plural(&noun.to_lowercase()));
    (kept.contains(&noun.to_lowercase())
        && !is_plural
        && words.len() <= of_noun.len() + 2
        && is_fit(&name))
    .then_some(name)
}

fn singular(segment: &str) -> String {
    let mut words = naming::words(segment);
    let last = words.pop().map(|it| naming::singular(&it)).unwrap_or_default();
    naming::kind(&format!("{}_{last}", words.join("_")))
}

fn is_fit(name: &str) -> bool {
    naming::fault_of_kind(name).is_none()
}

/// `v1`, `v2beta1`
fn is_version(word: &str) -> bool {
    word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
