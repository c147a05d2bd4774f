//! Finishes what git leaves of a merge of two branches of a crate.
//!
//! Git merges texts, and cannot tell a generated line from a person's. Here the hand edits of each
//! side, and of their ancestor, are first put on the new render. What then differs is only what
//! people wrote, so only that can conflict.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use super::bases::Bases;
use super::decide::Decision;
use super::edits::Lines;
use super::git::Commit;
use super::lock::{Entry, Hash, Lock, Recorded};
use super::merge::{Merged, merge, with_line_end};
use super::weave::{SamePlace, weave};
use super::{Action, BASES, Folder, LOCK, RENDERS, State, markers};
use crate::output::{File, Owner};

/// What is known of the branches that have met in a folder.
pub struct Branches<'a> {
    folder: &'a Folder,
    /// The files that the sides last rendered differently, and those renders.
    rivals: BTreeMap<String, Vec<Hash>>,
    /// The label of git's markers in `orc.lock`.
    label: Option<String>,
    /// The ancestor, ours and theirs. Git is asked only once a file needs them.
    sides: OnceLock<Option<[Side; 3]>>,
}

/// The crate in one commit.
struct Side {
    commit: Commit,
    lock: Lock,
    bases: Bases,
}

/// One file in one commit.
struct Version {
    text: String,
    /// The render that it descends from.
    base: String,
}

impl<'a> Branches<'a> {
    /// Also brings into `lock` and `bases` what only one side knew of.
    pub fn meet(
        folder: &'a Folder,
        recorded: &Recorded,
        lock: &mut Lock,
        bases: &mut Bases,
    ) -> Self {
        let label = recorded.label.clone();
        let mut this = Self { folder, rivals: BTreeMap::new(), label, sides: OnceLock::new() };
        let stored = bases.by_path();
        // The bases tell of a merge even if someone has taken one side's orc.lock.
        if recorded.theirs.is_none() && stored.values().all(|hashes| hashes.len() == 1) {
            return this;
        }
        let theirs = recorded.theirs.iter().flat_map(|lock| &lock.0);
        theirs.for_each(|(path, entry)| this.add(lock, path, *entry));
        for (path, hashes) in stored.into_iter().filter(|(path, _)| folder.has(path)) {
            hashes.into_iter().for_each(|hash| this.add(lock, path, Entry::Rendered(hash)));
        }
        let mut added = Vec::new();
        if let Some([ancestor, ours, theirs]) = this.sides(None).filter(|it| this.are_of(it)) {
            let entries = ours.lock.0.iter().chain(&theirs.lock.0);
            let entries = entries.filter(|(path, _)| !ancestor.lock.0.contains_key(*path));
            added.extend(entries.map(|(path, entry)| (path.clone(), *entry)));
            let dropped = |side: &'_ Side, path: &String| !side.lock.0.contains_key(path);
            for path in ancestor.lock.0.keys().filter(|it| dropped(ours, it) || dropped(theirs, it))
            {
                // Git has kept such a file if the other side changed it, and otherwise removed it.
                let kept = [ours, theirs].into_iter().find_map(|side| side.lock.0.get(path));
                lock.set(path, kept.copied().filter(|_| folder.has(path)));
            }
            [ours, theirs].into_iter().for_each(|side| bases.add_texts(side.bases.clone()));
        }
        added.into_iter().for_each(|(path, entry)| _ = lock.0.entry(path).or_insert(entry));
        this
    }

    /// Whether these are the commits that have met here. Git may remember those of an earlier rebase.
    fn are_of(&self, [_, sides @ ..]: &[Side; 3]) -> bool {
        let has = |side: &Side, path: &String, hashes: &[Hash]| {
            side.lock.0.get(path).and_then(|it| it.hash()).is_some_and(|it| hashes.contains(&it))
        };
        self.label.is_some()
            || self.rivals.iter().any(|(path, all)| sides.iter().all(|side| has(side, path, all)))
    }

    fn add(&mut self, lock: &mut Lock, path: &str, entry: Entry) {
        match (*lock.0.entry(path.to_owned()).or_insert(entry), entry) {
            (Entry::Rendered(ours), Entry::Rendered(other)) if ours != other => {
                let hashes = self.rivals.entry(path.to_owned()).or_insert_with(|| vec![ours]);
                if !hashes.contains(&other) {
                    hashes.push(other);
                }
            }
            (_, Entry::Foreign) => lock.set(path, Some(entry)),
            _ => {}
        }
    }

    /// `marked` is a file with git's markers, and their label.
    fn sides(&self, marked: Option<(&str, &str)>) -> Option<&[Side; 3]> {
        let marked = self.label.as_deref().map(|label| (LOCK, label)).or(marked);
        let find = || Some(Commit::sides(self.folder.root(), marked)?.map(Side::of));
        self.sides.get_or_init(find).as_ref()
    }

    /// The renders that the file may descend from, if there are several.
    pub fn rivals(&self, path: &str) -> &[Hash] {
        self.rivals.get(path).map_or(&[], Vec::as_slice)
    }

    /// The one of those that an unedited file is.
    pub fn unedited(&self, path: &str, text: &str) -> Option<Entry> {
        self.rivals(path).iter().copied().find(|it| *it == Hash::of(text)).map(Entry::Rendered)
    }

    /// What becomes of a file that git has merged. `None` leaves it to the usual decision.
    pub fn decide(
        &self,
        path: &str,
        old: Option<Entry>,
        text: &str,
        new: &File,
        bases: &Bases,
    ) -> Option<Decision<'static>> {
        let (label, has_rivals) = (markers::gits_label(text), !self.rivals(path).is_empty());
        let old = old.filter(|old| *old != Entry::Foreign)?;
        if !(has_rivals || label.is_some()) || text == new.text {
            return None;
        }
        let versions = self.versions(path, label, new);
        let merged = match &versions {
            Some(versions) if is_as_git_left_it(text, versions) => reunite(versions, &new.text),
            _ if !has_rivals => return None,
            _ => {
                let rivals = self.rivals(path).iter().filter_map(|hash| bases.text(*hash));
                by_likeness(text, rivals, versions.as_ref(), &new.text)?
            }
        };
        if new.owner == Owner::User && !merged.is_clean() {
            return None;
        }
        let entry =
            if new.owner == Owner::User { old } else { Entry::Rendered(Hash::of(&new.text)) };
        let merged = merged.into_text();
        let (state, action) = match (markers::are_in(&merged), merged == text) {
            (true, _) => (State::Conflicted, Action::Merge),
            (false, true) => (State::Edited, Action::Keep),
            (false, false) if merged == new.text => (State::Stale, Action::Update),
            (false, false) => (State::Stale, Action::Merge),
        };
        let text = (action != Action::Keep).then(|| merged.into());
        Some(Decision { state, action, text, entry: Some(entry) })
    }

    /// The file in the ancestor, in ours and in theirs.
    fn versions(&self, path: &str, label: Option<&str>, new: &File) -> Option<[Version; 3]> {
        let [ancestor, ours, theirs] = self.sides(label.map(|label| (path, label)))?;
        let ancestor = if ancestor.lock.0.contains_key(path) {
            ancestor.version(path, new)?
        } else {
            Version { text: new.text.clone(), base: new.text.clone() }
        };
        Some([ancestor, ours.version(path, new)?, theirs.version(path, new)?])
    }
}

impl Side {
    fn of(commit: Commit) -> Self {
        let recorded = commit.file(LOCK).and_then(|text| Recorded::parse(LOCK, &text).ok());
        let lock = recorded.map(|recorded| recorded.lock).unwrap_or_default();
        Self { lock, bases: Bases::parse(&commit.file(RENDERS).unwrap_or_default()), commit }
    }

    fn version(&self, path: &str, new: &File) -> Option<Version> {
        let text = with_line_end(&self.commit.file(path)?);
        let base = match *self.lock.0.get(path)? {
            Entry::Rendered(hash) if hash == Hash::of(&text) => text.clone(),
            Entry::Rendered(hash) => {
                self.bases.text(hash).or_else(|| self.commit.file(&format!("{BASES}/{hash}")))?
            }
            Entry::Once(_) => new.text.clone(),
            Entry::Foreign => return None,
        };
        Some(Version { text, base })
    }
}

/// `render` with the hand edits of both sides.
fn reunite(versions: &[Version; 3], render: &str) -> Merged {
    let rebased = |it: &Version| weave(&it.base, &it.text, render, SamePlace::KeepBoth).into_text();
    let [ancestor, ours, theirs] = versions.each_ref().map(rebased);
    weave(&ancestor, &ours, &theirs, SamePlace::Conflict)
}

/// For a file that has been touched since the merge, or without git. The render that is most like
/// a text is taken for its base. Markers go only if that settles both of their sides.
fn by_likeness(
    text: &str,
    rivals: impl Iterator<Item = String>,
    versions: Option<&[Version; 3]>,
    render: &str,
) -> Option<Merged> {
    let joined = versions.map(|[a, b, c]| weave(&a.base, &b.base, &c.base, SamePlace::Conflict));
    let joined = joined.filter(Merged::is_clean).map(Merged::into_text);
    let mut bases: Vec<_> = joined.into_iter().chain(rivals).collect();
    let is_marked = markers::are_in(text);
    bases.extend((!is_marked && !bases.is_empty()).then(|| render.to_owned()));
    let rebased = |text: &str| {
        let base = bases.iter().min_by_key(|base| Lines::of(base).distance_to(text));
        merge(base.map(String::as_str), text, render)
    };
    if !is_marked {
        return Some(rebased(text));
    }
    markers::gits_label(text)?;
    let [ours, theirs] = markers::sides(text).map(|side| rebased(&side));
    let are_clean = ours.is_clean() && theirs.is_clean();
    let both = merge(Some(render), &ours.into_text(), &theirs.into_text());
    (are_clean && both.is_clean()).then_some(both)
}

/// Whether the commits hold all that `text` does, so that it can be made again from them.
fn is_as_git_left_it(text: &str, [ancestor, ours, theirs]: &[Version; 3]) -> bool {
    if !markers::are_in(text) {
        let merged = weave(&ancestor.text, &ours.text, &theirs.text, SamePlace::Conflict);
        return merged.into_text() == with_line_end(text);
    }
    let sides = markers::sides(text);
    let found: HashSet<_> = sides.iter().flat_map(|side| side.lines()).collect();
    let [ancestor, ours, theirs] =
        [ancestor, ours, theirs].map(|it| it.text.lines().collect::<HashSet<_>>());
    let must_stay = |line: &&&str| {
        !ancestor.contains(*line) || (ours.contains(*line) && theirs.contains(*line))
    };
    found.iter().all(|line| ours.contains(line) || theirs.contains(line))
        && ours.union(&theirs).filter(must_stay).all(|line| found.contains(line))
}
