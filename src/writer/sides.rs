//! The crate in the three commits of a merge.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::bases::Bases;
use super::git::Commit;
use super::lock::{Entry, Hash, Lock, Recorded};
use super::merge::with_line_end;
use super::reunite::{Version, Versions};
use super::{BASES, LOCK, RENDERS};

pub struct Sides {
    pub ancestor: Side,
    pub ours: Side,
    pub theirs: Side,
    /// Every line of every render that only some of the three have.
    generated: OnceLock<HashSet<String>>,
}

/// The crate in one commit.
pub struct Side {
    commit: Commit,
    pub lock: Lock,
    bases: Bases,
}

impl Sides {
    /// Nothing unless both sides have the crate in this folder.
    pub fn of(commits: [Commit; 3]) -> Option<Self> {
        let [ancestor, ours, theirs] = commits.map(Side::of);
        let have_crate = !ours.lock.0.is_empty() && !theirs.lock.0.is_empty();
        have_crate.then(|| Self { ancestor, ours, theirs, generated: OnceLock::new() })
    }

    /// A side that has never had the file counts as having left `render` alone.
    pub fn versions(&self, path: &str, render: &str) -> Option<Versions> {
        let is_new = !self.ancestor.has(path) && (self.ours.has(path) || self.theirs.has(path));
        let version = |side: &Side| match is_new && !side.has(path) {
            true => Some(Version { text: render.to_owned(), base: render.to_owned() }),
            false => side.version(path, render),
        };
        Some([version(&self.ancestor)?, version(&self.ours)?, version(&self.theirs)?])
    }

    /// Whether the generator wrote `line`, in a file that the sides do not all have alike. Git mixes
    /// such files where it takes one kind's for another's under a new name.
    pub fn have_generated(&self, line: &str) -> bool {
        let lines = || {
            let all = [&self.ancestor, &self.ours, &self.theirs];
            let differs =
                |path: &String, entry| all.iter().any(|it| it.lock.0.get(path) != Some(entry));
            let entries = all.iter().flat_map(|side| side.lock.0.iter().map(move |it| (side, it)));
            let renders = entries.filter(|(_, (path, entry))| differs(path, *entry));
            let renders =
                renders.filter_map(|(side, (path, entry))| side.render(path, entry.hash()?));
            renders.flat_map(|text| Vec::from_iter(text.lines().map(str::to_owned))).collect()
        };
        self.generated.get_or_init(lines).contains(line)
    }
}

impl Side {
    fn of(commit: Commit) -> Self {
        let recorded = commit.file(LOCK).and_then(|text| Recorded::parse(LOCK, &text).ok());
        let lock = recorded.map(|recorded| recorded.lock).unwrap_or_default();
        Self { lock, bases: Bases::parse(&commit.file(RENDERS).unwrap_or_default()), commit }
    }

    pub fn has(&self, path: &str) -> bool {
        self.lock.0.contains_key(path)
    }

    pub fn file(&self, path: &str) -> Option<String> {
        self.commit.file(path)
    }

    /// The render of `path` that has this hash.
    pub fn render(&self, path: &str, hash: Hash) -> Option<String> {
        let elsewhere = [format!("{BASES}/{hash}"), path.to_owned()].into_iter();
        let mut elsewhere = elsewhere.filter_map(|path| self.file(&path));
        self.bases.text(hash).or_else(|| elsewhere.find(|text| Hash::of(text) == hash))
    }

    fn version(&self, path: &str, render: &str) -> Option<Version> {
        let base = match *self.lock.0.get(path)? {
            Entry::Rendered(hash) => self.render(path, hash)?,
            Entry::Once(_) => render.to_owned(),
            Entry::Foreign => return None,
        };
        Some(Version { text: with_line_end(&self.file(path)?), base })
    }
}
