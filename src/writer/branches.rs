//! Finishes what git leaves of a merge of two branches of a crate.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use super::bases::Bases;
use super::decide::Decision;
use super::edits::Lines;
use super::git::Commit;
use super::lock::{Entry, Hash, Lock, Recorded};
use super::merge::Merged;
use super::reunite::{Versions, by_likeness, is_only_merged, reunite};
use super::sides::Sides;
use super::weave::{SamePlace, weave};
use super::{Action, Folder, LOCK, RENDERS, State, markers};
use crate::output::{File, Owner};

/// What is known of the branches that have met in a folder.
pub struct Branches<'a> {
    folder: &'a Folder,
    /// The files that the sides last rendered differently, and those renders.
    rivals: BTreeMap<String, Vec<Hash>>,
    /// The commits, if git or `orc.lock` tells of a merge.
    sides: Option<Sides>,
    /// Or else if a file's markers do.
    behind_markers: OnceLock<Option<Sides>>,
}

impl<'a> Branches<'a> {
    /// Also brings into `lock` and `bases` what only one side knew of.
    pub fn meet(
        folder: &'a Folder,
        recorded: &Recorded,
        lock: &mut Lock,
        bases: &mut Bases,
    ) -> Self {
        let rivals = BTreeMap::new();
        let mut this = Self { folder, rivals, sides: None, behind_markers: OnceLock::new() };
        if lock.0.is_empty() {
            return this;
        }
        let theirs = recorded.theirs.iter().flat_map(|lock| &lock.0);
        theirs.for_each(|(path, entry)| this.add(lock, path, *entry));
        // The bases tell of a merge even if someone has taken one side's orc.lock, and committed it.
        let stored = bases.by_path();
        if stored.values().any(|hashes| hashes.len() > 1) {
            for (path, hashes) in stored.into_iter().filter(|(path, _)| folder.has(path)) {
                hashes.into_iter().for_each(|hash| this.add(lock, path, Entry::Rendered(hash)));
            }
        }
        let by_label = || Commit::behind_markers(folder.root(), LOCK, recorded.label.as_ref()?);
        let Some(commits) = Commit::under_way(folder.root()).or_else(by_label) else {
            return this;
        };
        // Once a run has written the records, they know better than the commits do.
        let left = Commit::as_left(folder.root());
        let left_lock = left.file(LOCK);
        let is_fresh = recorded.theirs.is_some()
            || !this.rivals.is_empty()
            || (left_lock.is_some() && left.file(RENDERS) == folder.text(RENDERS));
        if let Some(sides) = is_fresh.then(|| Sides::of(commits)).flatten() {
            let had_conflict = left_lock.is_none_or(|text| markers::are_in(&text));
            this.learn(&sides, had_conflict.then_some(&recorded.lock), lock, bases);
            this.sides = Some(sides);
        }
        this
    }

    /// The renders that the file may descend from, if there are several.
    pub fn rivals(&self, path: &str) -> &[Hash] {
        self.rivals.get(path).map_or(&[], Vec::as_slice)
    }

    /// The one of those that an unedited file is.
    pub fn unedited(&self, path: &str, text: &str) -> Option<Entry> {
        self.rivals(path).iter().copied().find(|it| *it == Hash::of(text)).map(Entry::Rendered)
    }

    /// If git has brought this render from one side: the ancestor's, unless the file is new.
    pub fn arrived(&self, path: &str, render: &str) -> Option<Option<String>> {
        let ancestor = &self.sides.as_ref()?.ancestor;
        match ancestor.lock.0.get(path) {
            None => Some(None),
            Some(entry) => {
                let hash = entry.hash().filter(|hash| *hash != Hash::of(render))?;
                ancestor.render(path, hash).map(Some)
            }
        }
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
        let by_label = || {
            let find =
                || Commit::behind_markers(self.folder.root(), path, label?).and_then(Sides::of);
            label.and_then(|_| self.behind_markers.get_or_init(find).as_ref())
        };
        let (old, sides) = (old?, self.sides.as_ref().or_else(by_label));
        if !(has_rivals || sides.is_some()) || text == new.text || old.hash()? == Hash::of(text) {
            return None;
        }
        let versions = sides.and_then(|sides| sides.versions(path, &new.text));
        let exact = sides.zip(versions.as_ref());
        let exact = exact.and_then(|(sides, it)| self.remade(sides, path, text, it, &new.text));
        let rivals = self.rivals(path).iter().filter_map(|hash| bases.text(*hash));
        let likely =
            || has_rivals.then(|| by_likeness(text, rivals, versions.as_ref(), &new.text))?;
        let merged = exact.or_else(likely)?.into_text();

        let is_marked = markers::are_in(&merged);
        let entry = match new.owner {
            Owner::User if is_marked || merged == text => return None,
            Owner::User => old,
            Owner::Generator => Entry::Rendered(Hash::of(&new.text)),
        };
        let (state, action) = match (is_marked, merged == text) {
            (true, true) => (State::Conflicted, Action::Keep),
            (true, false) => (State::Conflicted, Action::Merge),
            (false, true) => (State::Edited, Action::Keep),
            (false, false) if merged == new.text => (State::Stale, Action::Update),
            (false, false) => (State::Stale, Action::Merge),
        };
        let text = (action != Action::Keep).then(|| merged.into());
        Some(Decision { state, action, text, entry: Some(entry) })
    }

    /// The file made again from the commits, unless that could lose something which `text` has.
    fn remade(
        &self,
        sides: &Sides,
        path: &str,
        text: &str,
        versions: &Versions,
        render: &str,
    ) -> Option<Merged> {
        let is_git_text = markers::gits_label(text).is_some() || !self.rivals(path).is_empty();
        let Some(left) = Commit::as_left(self.folder.root()).file(path) else {
            return (is_git_text && is_only_merged(text, versions))
                .then(|| reunite(versions, render));
        };
        // Git may have brought a person's lines along from a file of another name.
        let known: HashSet<_> = versions.iter().flat_map(|it| it.text.lines()).collect();
        let is_known = |line: &str| known.contains(line) || sides.have_generated(line);
        if !markers::sides(&left).iter().all(|side| side.lines().all(is_known)) {
            return None;
        }
        let remade = reunite(versions, render);
        if !markers::are_in(&left) {
            // Git has settled it. It changes only if git has joined two renders, mixed in a file of
            // another name, or repeated a block.
            let remade = Some(remade).filter(|it| it.is_clean() && text == left)?.into_text();
            let is_mixed = !(sides.ours.has(path) && sides.theirs.has(path));
            let only_loses = Lines::of(text).edits_to(&remade).iter().all(|it| it.text.is_empty());
            let has_lines = HashSet::<_>::from_iter(text.lines()) == remade.lines().collect();
            return (is_git_text || is_mixed || (only_loses && has_lines))
                .then_some(Merged::Clean(remade));
        }
        if text == left {
            return Some(remade);
        }
        // What has been edited since stays, if git's conflicts are all as it left them.
        markers::conflicts(&left).all(|conflict| text.contains(conflict)).then_some(())?;
        Some(weave(&left, text, &remade.into_text(), SamePlace::Conflict)).filter(Merged::is_clean)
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

    /// Corrects `lock` by the commits. `resolved` is what the file said, if git had left a conflict there.
    fn learn(
        &mut self,
        sides: &Sides,
        resolved: Option<&Lock>,
        lock: &mut Lock,
        bases: &mut Bases,
    ) {
        let Sides { ancestor, ours, theirs, .. } = sides;
        for (side, other) in [(ours, theirs), (theirs, ours)] {
            let is_passed_over = resolved == Some(&other.lock);
            for (path, &entry) in &side.lock.0 {
                if ancestor.has(path) && !other.has(path) {
                    // Git has removed it, unless this side changed it. Then its edits need a place.
                    if !self.folder.has(path) {
                        lock.set(path, None);
                    } else if self.folder.text(path) == side.file(path) {
                        lock.0.entry(path.clone()).or_insert(entry);
                    }
                } else if is_passed_over && ancestor.lock.0.get(path) != Some(&entry) {
                    self.add(lock, path, entry);
                }
                if let Entry::Rendered(hash) = entry
                    && (lock.0.get(path) == Some(&entry) || self.rivals(path).contains(&hash))
                    && !bases.has(hash)
                    && let Some(text) = side.render(path, hash)
                {
                    bases.add_plain(hash, text);
                }
            }
        }
    }
}
