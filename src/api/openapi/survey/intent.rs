//! What a call is for, as far as its summary, its ID and its status codes say.

use super::super::endpoint::Endpoint;
use crate::naming;

const MAKING: &[&str] = &[
    "add",
    "assign",
    "attach",
    "create",
    "enable",
    "generate",
    "install",
    "make",
    "new",
    "provision",
    "register",
    "upsert",
];
const SETTING: &[&str] = &["configure", "manage", "put", "save", "set", "store", "write"];
const CHANGING: &[&str] =
    &["change", "edit", "modify", "patch", "rename", "replace", "tune", "update"];
const ASKING: &[&str] = &["find", "get", "list", "lookup", "query", "search", "validate", "verify"];

/// How many words of a title, and of a description, may come before the verb.
const TITLE: usize = 20;
const OPENING: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// It makes something, and may also change what is there.
    Makes,
    /// It gives something a value, whether that was there or not.
    Sets,
    /// It only changes what is there.
    Changes,
    /// It only asks for something.
    Asks,
    Unknown,
}

impl Intent {
    pub fn of(endpoint: Endpoint<'_>) -> Self {
        let nouns = naming::words(endpoint.path);
        let texts = [("summary", TITLE), ("operationId", TITLE), ("description", OPENING)];
        let mut said =
            texts.into_iter().map(|(key, most)| Self::said(endpoint.text(key), most, &nouns));
        let said = said.find(|it| *it != Self::Unknown);
        match said {
            // Generated documents give this code to every `POST`.
            Some(Self::Changes | Self::Asks) => said,
            _ if endpoint.replies_with("201") => Some(Self::Makes),
            _ => said,
        }
        .unwrap_or(Self::Unknown)
    }

    /// The first verb among the `most` first words decides, since later ones may be nouns or
    /// adjectives. Only an `or` adds one. The path's `nouns` are verbs only at the start.
    fn said(text: &str, most: usize, nouns: &[String]) -> Self {
        let start = text.split(['.', '\n']).find(|it| !it.trim().is_empty()).unwrap_or_default();
        let words = naming::words(&String::from_iter(start.chars().take(200)));
        let verb = |(at, word)| {
            if at > 0 && nouns.contains(word) { Self::Unknown } else { Self::of_word(word) }
        };
        let verbs = Vec::from_iter(words.iter().enumerate().map(verb));
        let Some(first) = verbs.iter().take(most).position(|it| *it != Self::Unknown) else {
            return Self::Unknown;
        };
        let is_other =
            |at: usize| at == first + 1 || words[at - 1] == "or" || words[at - 1] == "and";
        let others = (first + 1..verbs.len()).filter(|at| is_other(*at)).map(|at| verbs[at]);
        let best =
            others.filter(|it| matches!(it, Self::Makes | Self::Sets)).min_by_key(|it| *it as u8);
        best.filter(|_| verbs[first] == Self::Changes).unwrap_or(verbs[first])
    }

    fn of_word(word: &str) -> Self {
        let stem = naming::singular(word);
        let all = [
            (MAKING, Self::Makes),
            (SETTING, Self::Sets),
            (CHANGING, Self::Changes),
            (ASKING, Self::Asks),
        ];
        all.into_iter()
            .find(|(words, _)| words.contains(&stem.as_str()))
            .map_or(Self::Unknown, |it| it.1)
    }
}

/// Whether a call says that it makes something, and nowhere that it changes or sets it.
pub fn only_makes(endpoint: Endpoint<'_>) -> bool {
    let texts = ["summary", "operationId", "description"].map(|key| endpoint.text(key));
    let words =
        Vec::from_iter(texts.into_iter().flat_map(|it| naming::words(it).into_iter().take(TITLE)));
    let has = |intent| words.iter().any(|word| Intent::of_word(word) == intent);
    let upserts = words.iter().any(|word| word == "upsert");
    has(Intent::Makes) && !(has(Intent::Sets) || has(Intent::Changes) || upserts)
}

/// Whether a call's summary says that it lists several things, and not the details of one.
pub fn lists(endpoint: Endpoint<'_>) -> bool {
    let words = naming::words(endpoint.text("summary"));
    let verb = words.iter().take(OPENING).position(|word| word == "list" || word == "lists");
    verb.is_some_and(|at| words[at + 1..].iter().any(|word| naming::singular(word) != *word))
}

/// Whether a call may only join things that are there already.
pub fn links(endpoint: Endpoint<'_>) -> bool {
    let words =
        ["summary", "operationId"].into_iter().flat_map(|key| naming::words(endpoint.text(key)));
    words
        .map(|word| naming::singular(&word))
        .any(|word| ["add", "assign", "attach"].contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::Intent::{self, *};

    #[test]
    fn the_first_verb_says_what_a_call_is_for() {
        for (text, expected) in [
            ("Creates a toy", Makes),
            ("toys-update-by-id", Changes),
            ("Update a toy with a new label", Changes),
            ("Update the rule set", Changes),
            ("Update or create a toy", Makes),
            ("Update/Create a toy", Makes),
            ("Modifies a toy. To create one, ask the shop", Changes),
            ("searchToys", Asks),
            ("Set the alarm", Sets),
            ("The toy", Unknown),
            ("shop_list_create", Makes),
        ] {
            assert_eq!(Intent::said(text, super::TITLE, &["list".to_owned()]), expected, "{text}");
        }
    }
}
