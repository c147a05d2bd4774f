//! `orc.lock`: what was generated.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use semver::Version;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use toml::Spanned;

use super::markers;
use crate::output::check_path;
use crate::problem::{Place, Problem, Problems};

/// The version of the format.
const VERSION: u32 = 1;

/// The release of orc-scaffold that this is.
pub const GENERATOR: &str = env!("CARGO_PKG_VERSION");

/// What is known of each file, by its path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lock(pub BTreeMap<String, Entry>);

/// What is known of one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Entry {
    /// It was last rendered with this hash.
    Rendered(Hash),
    /// It was written with this hash and then left to its user.
    Once(Hash),
    /// It is not ours: it stands in for a file that we would write, or holds edits to one that we
    /// no longer do.
    Foreign,
}

/// The first half of the SHA-256 of a text with `\n` line ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hash(u128);

/// What `orc.lock` says.
#[derive(Debug, Default)]
pub struct Recorded {
    pub lock: Lock,
    /// If git has left both sides of a merge in it: the same, but their entry wins over ours.
    pub theirs: Option<Lock>,
    /// What git's markers call their side.
    pub label: Option<String>,
    /// The release that wrote it, if that is a later one.
    pub later_release: Option<Version>,
}

impl Recorded {
    /// Reads the text of the file `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        let Some([ours, theirs]) = both_sides(text) else {
            let (lock, later_release) = Lock::parse(name, text)?;
            return Ok(Self { lock, later_release, ..Self::default() });
        };
        let (ours, theirs) = (Lock::parse(name, &ours)?, Lock::parse(name, &theirs)?);
        Ok(Self {
            lock: ours.0,
            theirs: Some(theirs.0),
            label: markers::gits_label(text).map(str::to_owned),
            later_release: ours.1.max(theirs.1),
        })
    }
}

/// Two texts with every key, for one that has markers or in which someone has kept both sides' lines.
fn both_sides(text: &str) -> Option<[String; 2]> {
    let is_marked = markers::are_in(text);
    let whole = if is_marked { &markers::sides(text).concat() } else { text };
    let (mut lines, mut repeats) = (IndexMap::new(), false);
    for line in whole.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        let key = line.rsplit_once(" = ").map_or(line, |(key, _)| key);
        repeats |= lines.contains_key(key);
        lines.entry(key).or_insert([line; 2])[1] = line;
    }
    let side = |side: usize| lines.values().flat_map(|both| [both[side], "\n"]).collect();
    (is_marked || repeats).then(|| [0, 1].map(side))
}

impl Lock {
    /// Its paths are checked, as anyone can edit them. Also gives the release that wrote it, if that
    /// is a later one.
    fn parse(name: &str, text: &str) -> Result<(Self, Option<Version>), Problems> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Spanned<u32>,
        }
        #[derive(Deserialize)]
        struct Whole {
            generator: Option<Version>,
            files: BTreeMap<Spanned<String>, Entry>,
        }

        let at = |span, problem| Problem {
            place: Place::Text { name: name.to_owned(), text: text.to_owned(), span },
            ..problem
        };
        let damaged = |span, why: &str| {
            let problem = Problem::new(format!("orc.lock is damaged: {why}"));
            at(span, problem.help("restore it from version control"))
        };
        let unreadable =
            |error: toml::de::Error| damaged(error.span().unwrap_or_default(), error.message());

        let table = toml::de::DeTable::parse(text).map_err(unreadable)?;
        let Versioned { version } =
            Versioned::deserialize(toml::de::Deserializer::from(table.clone()))
                .map_err(unreadable)?;
        if *version.get_ref() != VERSION {
            let message = format!(
                "orc.lock has format version {version}, and this orc-scaffold reads version {VERSION}"
            );
            return Err(
                at(version.span(), Problem::new(message).help("upgrade orc-scaffold")).into()
            );
        }
        let Whole { generator, files } =
            Whole::deserialize(toml::de::Deserializer::from(table)).map_err(unreadable)?;
        let bad_path = |path: &Spanned<String>| {
            let why = check_path(path.get_ref()).err()?;
            Some(damaged(path.span(), &format!("`{path}` {why}")))
        };
        let problems: Vec<_> = files.keys().filter_map(bad_path).collect();
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        let files = files.into_iter().map(|(path, entry)| (path.into_inner(), entry));
        let is_later =
            |theirs: &Version| Version::parse(GENERATOR).is_ok_and(|ours| *theirs > ours);
        Ok((Self(files.collect()), generator.filter(is_later)))
    }

    pub fn set(&mut self, path: &str, entry: Option<Entry>) {
        match entry {
            Some(entry) => self.0.insert(path.to_owned(), entry),
            None => self.0.remove(path),
        };
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# What orc-scaffold generated, so that it can tell your edits from its own output."
        )?;
        writeln!(f, "# Commit this file and .orc/, and edit neither.\n")?;
        writeln!(f, "generator = \"{GENERATOR}\"\nversion = {VERSION}\n\n[files]")?;
        // No path has a character that would need an escape.
        self.0
            .iter()
            .try_for_each(|(path, entry)| writeln!(f, "\"{path}\" = \"{}\"", String::from(*entry)))
    }
}

impl Entry {
    pub fn hash(self) -> Option<Hash> {
        match self {
            Self::Rendered(hash) | Self::Once(hash) => Some(hash),
            Self::Foreign => None,
        }
    }
}

impl From<Entry> for String {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Rendered(hash) => hash.to_string(),
            Entry::Once(hash) => format!("once {hash}"),
            Entry::Foreign => "foreign".to_owned(),
        }
    }
}

impl TryFrom<String> for Entry {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let entry = match text.strip_prefix("once ") {
            Some(hash) => Hash::parse(hash).map(Self::Once),
            None if text == "foreign" => Some(Self::Foreign),
            None => Hash::parse(&text).map(Self::Rendered),
        };
        entry.ok_or_else(|| format!("`{text}` is no hash"))
    }
}

impl Hash {
    pub fn of(text: &str) -> Self {
        let digest = Sha256::digest(text);
        Self(digest.iter().take(16).fold(0, |number, byte| number << 8 | u128::from(*byte)))
    }

    pub fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32).map(Self)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
