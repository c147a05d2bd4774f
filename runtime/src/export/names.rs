//! Valid and distinct names for objects, from whatever their resources are called.

use std::collections::{HashMap, HashSet};

use crate::kind::KindName;
use crate::spelling::stable_hash;

/// With a mark, a name then still fits into a label's value.
const LONGEST_STEM: usize = 50;
const MARK_LENGTH: usize = 8;

/// What an object's name is made from.
pub(super) struct Wish<'a> {
    pub kind: KindName,
    /// What people call the resource.
    pub label: &'a str,
    pub id: &'a str,
}

/// A name for each of `wishes` that no other has, and that is not `taken`.
///
/// All twins get a mark from their IDs, so that no name depends on the order of a listing.
pub(super) fn choose(wishes: &[Wish<'_>], mut taken: HashSet<(KindName, String)>) -> Vec<String> {
    let stems = Vec::from_iter(wishes.iter().map(|wish| (wish.kind, slug(wish.label))));
    let mut counts = HashMap::<_, usize>::new();
    stems
        .iter()
        .for_each(|stem| *counts.entry(stem).or_default() += 1);
    let is_free = |stem: &&_| counts[stem] == 1 && !taken.contains(*stem);
    let plain = stems
        .iter()
        .filter(|(_, stem)| !stem.is_empty())
        .filter(is_free);
    let plain = HashSet::<_>::from_iter(plain);
    taken.extend(plain.iter().map(|&stem| stem.clone()));

    let name = |(wish, stem): (&Wish<'_>, &(KindName, String))| {
        if plain.contains(stem) {
            return stem.1.clone();
        }
        let stem = Some(stem.1.clone()).filter(|it| !it.is_empty());
        let marked = format!("{}-{}", stem.unwrap_or(slug(wish.kind.kind)), mark(wish.id));
        let numbered = (2..).map(|number| format!("{marked}-{number}"));
        let mut names = [marked.clone()].into_iter().chain(numbered);
        let free = names.find(|name| taken.insert((wish.kind, name.clone())));
        free.unwrap_or_default()
    };
    wishes.iter().zip(&stems).map(name).collect()
}

/// Whether people would know a resource by this ID, as they do by a name.
pub(super) fn is_readable(id: &str) -> bool {
    let is_word = |part: &str| !part.chars().all(|letter| letter.is_ascii_hexdigit());
    id.len() <= LONGEST_STEM && id.split(['-', '_', '.', ':']).any(is_word)
}

fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut slug = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    slug.truncate(LONGEST_STEM);
    slug.trim_end_matches('-').to_ascii_lowercase()
}

fn mark(id: &str) -> String {
    let is_number = id.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    match slug(id.get(..MARK_LENGTH).unwrap_or(id)) {
        start if is_number && !start.is_empty() => start,
        _ => format!("{:08x}", stable_hash(id)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_valid_and_distinct_whatever_the_cloud_has() {
        let long = "x".repeat(49) + " and more";
        let given = [
            ("Web Tier (prod)", "0a"),
            ("twin", "1f2e3d4c-0000"),
            ("TWIN!", "1f2e3d4c-1111"),
            ("twin-1f2e3d4c", "2b"),
            ("网络", "37"),
            ("", "a/b"),
            ("taken", "4d"),
            (&long, "5e"),
        ];
        let kind = KindName::SECRET;
        let wishes = given.map(|(label, id)| Wish { kind, label, id });
        let expected = [
            "web-tier-prod",
            "twin-1f2e3d4c-2",
            "twin-1f2e3d4c-3",
            "twin-1f2e3d4c",
            "secret-37",
            &format!("secret-{:08x}", stable_hash("a/b")),
            "taken-4d",
            &long[..49],
        ];
        assert_eq!(
            choose(&wishes, [(kind, "taken".to_owned())].into()),
            expected
        );
    }
}
