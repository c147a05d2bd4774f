//! What is wrong with the input, and where.

use std::fmt;

/// One mistake in the input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// Where it is.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// What would be accepted.
    pub help: Option<String>,
}

/// Where a [`Problem`] is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// Nowhere in particular.
    None,
    /// A setting, as the keys that lead to it in `orc.toml`. A last step that is no key names an
    /// array's element by its text or its index. The setting may have come from a flag.
    Setting(Vec<String>),
    /// A stretch of some text.
    Text {
        /// What to call the text: a file's or a template's name.
        name: String,
        /// The whole text.
        text: String,
        /// The bytes at fault.
        span: std::ops::Range<usize>,
    },
}

/// All the problems that one run found. Never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl Problem {
    /// A problem with no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self { place: Place::None, message: message.into(), help: None }
    }

    /// Places the problem at a setting.
    #[must_use]
    pub fn at<S: ToString>(mut self, keys: impl IntoIterator<Item = S>) -> Self {
        self.place = Place::Setting(keys.into_iter().map(|key| key.to_string()).collect());
        self
    }

    /// Says what would be accepted.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the `known` names that are near to `given`, or else all of them when they are few.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, given: &str, known: impl IntoIterator<Item = S>) -> Self {
        const FEW: usize = 16;
        const NEAREST: usize = 5;
        let given = given.to_lowercase();
        let mut known: Vec<_> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        known.sort();
        known.dedup();
        let mut near: Vec<_> =
            known.iter().filter_map(|name| Some((distance(&given, name)?, name))).collect();
        near.sort();
        let near: Vec<_> = near.iter().take(NEAREST).map(|(_, name)| name).collect();
        if !near.is_empty() {
            self.help(format!("did you mean {}?", quoted(near, "or")))
        } else if (1..=FEW).contains(&known.len()) {
            self.help(format!("choose from {}", quoted(&known, "or")))
        } else {
            self
        }
    }

    /// Adds `more` to what would be accepted.
    #[must_use]
    pub(crate) fn further(mut self, more: &str) -> Self {
        let help = match self.help.take() {
            Some(help) if help.ends_with('?') => format!("{help} Or, {more}"),
            Some(help) => format!("{help}; {more}"),
            None => more.to_owned(),
        };
        self.help(help)
    }
}

/// The slips of a key between `given` and `name`, if someone who typed the one may have meant the
/// other: there are few of them, or `given` is a part of `name`.
fn distance(given: &str, name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let most = (given.len().max(name.len()) / 4).max(1);
    let is_part = given.len() >= 3 && name.contains(given);
    if !is_part && given.len().abs_diff(name.len()) > most {
        return None;
    }
    Some(strsim::damerau_levenshtein(given, &name)).filter(|slips| is_part || *slips <= most)
}

/// Joins names for a message: `` `a`, `b` or `c` ``.
#[doc(hidden)]
pub fn quoted<S: AsRef<str>>(names: impl IntoIterator<Item = S>, last: &str) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match names.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The first few of `names`, quoted, and how many more there are.
pub(crate) fn quoted_few<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const FEW: usize = 5;
    let mut names = names.into_iter();
    let few = names.by_ref().take(FEW).map(|name| name.as_ref().replace(char::is_control, " "));
    let few: Vec<_> = few.collect();
    match names.count() {
        0 => quoted(few, "and"),
        more => format!("`{}` and {more} more", few.join("`, `")),
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::None => {}
            Place::Setting(keys) => write!(f, "{}: ", keys.join("."))?,
            Place::Text { name, text, span } => {
                let before = text.bytes().take(span.start);
                write!(f, "{name}:{}: ", before.filter(|byte| *byte == b'\n').count() + 1)?;
            }
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|problem| writeln!(f, "{problem}"))
    }
}

impl std::error::Error for Problems {}
