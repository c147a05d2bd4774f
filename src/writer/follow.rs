//! Makes hand edits follow their code when a file is moved, split or dissolved.
//!
//! A file's home is its own new render or, if it has none, the new file that is most like it. An
//! edit whose surrounding lines have turned up in one other file goes there, and the rest are merged
//! into the home. Only files without edits of their own receive any, so that the receivers can all
//! be written before an edit leaves its old place.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::bases::Bases;
use super::branches::Branches;
use super::edits::{Edit, Lines};
use super::kinship::{Kinship, likeness};
use super::lock::{Entry, Lock};
use super::merge::{Merged, merge, stranded, with_line_end};
use super::weave::{SamePlace, weave};
use super::{Action, State, Step, markers};
use crate::output::{Files, Owner};
use crate::runtime_copy;

/// An edited file whose render has changed or gone.
struct Source<'a> {
    path: &'a str,
    base: Option<String>,
    edited: String,
}

/// A file without edits that this run writes, or that a git merge has brought.
#[derive(Clone)]
struct Target<'a> {
    path: &'a str,
    render: &'a str,
    /// Its last render, unless it is new.
    before: Option<Cow<'a, str>>,
}

/// The renders that a source's edits are now in, by path.
type Carried = BTreeMap<String, Merged>;

/// Amends `steps` and `new`, which were decided file by file.
pub fn follow_moves(
    steps: &mut [Step],
    files: &Files,
    bases: &Bases,
    branches: &Branches,
    old: &Lock,
    new: &mut Lock,
) {
    // What two branches have both changed has no one base to find its edits by.
    let is_plain = |step: &&Step| branches.rivals(&step.path).is_empty();
    let sources: Vec<_> =
        steps.iter().filter(is_plain).filter_map(|step| source(step, bases, old, new)).collect();
    if sources.is_empty() {
        return;
    }
    let kinship = Kinship::of(files);
    let targets: Vec<_> = steps
        .iter()
        .filter(is_plain)
        .filter_map(|step| target(step, files, branches, old))
        .collect();
    // Each part of a new file of several modules counts as the file that it once was.
    let parts: BTreeMap<_, _> = targets.iter().flat_map(Target::parts).collect();
    let folded: BTreeSet<_> = parts.values().map(|(path, _)| path.as_str()).collect();
    let part_of = |(path, range): &(String, Range<usize>)| &files[path].text[range.clone()];
    let whole = targets.iter().filter(|target| !folded.contains(target.path)).cloned();
    let unfolded =
        parts.iter().map(|(path, part)| Target { path, render: part_of(part), before: None });
    let targets: Vec<_> = whole.chain(unfolded).collect();

    let (mut moved, mut lost) = (Vec::new(), Vec::new());
    for source in &sources {
        let related = targets.iter().filter(|target| kinship.relates(source.path, target.path));
        let render = files.get(source.path).map(|file| file.text.as_str());
        let part = parts.get(source.path).map(part_of);
        let part_alone = part.filter(|_| !markers::are_in(&source.edited));
        let plain =
            || Some([(source.path.to_owned(), source.merged_into_part(part_alone?))].into());
        match source.carry(render.or(part), &related.collect::<Vec<_>>()).or_else(plain) {
            Some(carried) => moved.push((source.path.to_owned(), carried)),
            None if render.is_none() && kinship.was_compiled(source.path) => {
                let text = stranded(source.base.as_deref(), &source.edited);
                lost.push((source.path.to_owned(), text));
            }
            None => {}
        }
    }

    for (path, mut carried) in moved {
        let step = step_of(steps, &path);
        step.gives_edits = true;
        if let Some(own) = files.get(&path).and_then(|_| carried.remove(&path)) {
            step.state = State::Stale;
            step.take(own);
        } else {
            step.action = Action::Remove;
            new.set(&path, None);
        }
        for (path, merged) in carried {
            let (path, merged) = match parts.get(&path) {
                Some((path, range)) => (path, merged.within(&files[path].text, range)),
                None => (&path, merged),
            };
            step_of(steps, path).receive(&files[path].text, merged);
        }
    }
    for (path, text) in lost {
        step_of(steps, &path).take(Merged::Conflict(text));
        // Once the markers are gone it is the user's own, or we would mark it again.
        new.set(&path, Some(Entry::Foreign));
    }
}

fn source<'a>(step: &'a Step, bases: &Bases, old: &Lock, new: &Lock) -> Option<Source<'a>> {
    let is_orphan = (step.state, step.action) == (State::Orphaned, Action::Keep);
    let has_changed =
        step.action == Action::Merge && old.0.get(&step.path) != new.0.get(&step.path);
    let edited = step.before().filter(|_| is_orphan || has_changed)?;
    let last = old.0.get(&step.path)?.hash()?;
    Some(Source { path: &step.path, base: bases.text(last), edited: with_line_end(edited) })
}

fn target<'a>(
    step: &'a Step,
    files: &'a Files,
    branches: &Branches,
    old: &Lock,
) -> Option<Target<'a>> {
    let file = files.get(&step.path).filter(|file| file.owner == Owner::Generator)?;
    // What is only being restored has gained nothing.
    let is_new = step.action == Action::Create && !old.0.contains_key(&step.path);
    let is_changed = step.action == Action::Update && step.before().is_some();
    let before = match step.state {
        State::Current => branches.arrived(&step.path, &file.text)?.map(Cow::Owned),
        _ if is_new || is_changed => step.before().map(Cow::Borrowed),
        _ => return None,
    };
    Some(Target { path: &step.path, render: &file.text, before })
}

impl Target<'_> {
    /// If it is new: the path that each part has as a file of its own, and where it is in this one.
    fn parts(&self) -> Vec<(String, (String, Range<usize>))> {
        let parts = runtime_copy::parts(self.render).filter(|_| self.before.is_none());
        parts.map(|(own, range)| (own, (self.path.to_owned(), range))).collect()
    }
}

fn step_of<'s, 'a>(steps: &'s mut [Step<'a>], path: &str) -> &'s mut Step<'a> {
    steps.iter_mut().find(|step| step.path == path).expect("the path is a step's")
}

impl Source<'_> {
    /// `None` if the plain decision stands: nothing moves, or an edit has nowhere to go.
    fn carry(&self, own_render: Option<&str>, targets: &[&Target]) -> Option<Carried> {
        // Markers inside markers help nobody.
        if markers::are_in(&self.edited) {
            return None;
        }
        let home = own_render.map(|render| (self.path, render)).or_else(|| self.successor(targets));
        let plain = home.map(|(path, render)| (path.to_owned(), self.merged_into(render)));
        let is_settled = plain.as_ref().is_some_and(|(_, merged)| merged.is_clean());
        let is_better = |carried: &Carried| {
            let stays_home = carried.keys().eq(home.map(|(path, _)| path));
            !stays_home || (!is_settled && carried.values().all(Merged::is_clean))
        };
        let by_edit = self.carry_each(home, targets).filter(is_better);
        by_edit.or_else(|| plain.filter(|_| own_render.is_none()).map(|plain| [plain].into()))
    }

    fn merged_into(&self, render: &str) -> Merged {
        merge(self.base.as_deref(), &self.edited, render)
    }

    /// A part has lost its list of modules. One that the user added to that still has its own file.
    fn merged_into_part(&self, part: &str) -> Merged {
        let Some(base) = &self.base else {
            return self.merged_into(part);
        };
        let [base, edited] = [base, &self.edited].map(|it| runtime_copy::without_modules(it, base));
        let woven = weave(&base, &edited, part, SamePlace::Conflict);
        let plain = self.merged_into(part);
        if !plain.is_clean() && woven.is_clean() { woven } else { plain }
    }

    /// The path and the render of the new file that this one has become.
    fn successor<'t>(&self, targets: &[&Target<'t>]) -> Option<(&'t str, &'t str)> {
        let ours = (self.path, self.base.as_deref().unwrap_or(&self.edited));
        let new = targets.iter().filter(|it| it.before.is_none()).map(|it| (it.path, it.render));
        new.filter_map(|theirs| Some((likeness(ours, theirs)?, theirs))).max().map(|(_, it)| it)
    }

    /// Puts each edit where the lines around it now are, and merges the others into `home`.
    fn carry_each(&self, home: Option<(&str, &str)>, targets: &[&Target]) -> Option<Carried> {
        let base = self.base.as_deref()?;
        let others = targets.iter().filter(|it| home.is_none_or(|(path, _)| path != it.path));
        let others =
            others.map(|it| (it.path, it.render, it.before.as_deref().unwrap_or_default()));
        let places = home.map(|(path, render)| (path, render, "")).into_iter().chain(others);
        let places: Vec<_> =
            places.map(|(path, now, before)| (path, Lines::of(now), Lines::of(before))).collect();

        let lines = Lines::of(base);
        let (mut placed, mut rest) = (BTreeMap::<usize, Vec<Edit>>::new(), Vec::new());
        for edit in lines.edits_to(&self.edited) {
            // What was added at the end belongs to the file, and not to the lines above it.
            let stays = home.is_some() && edit.replaced.start > base.lines().count();
            let place = lines.anchors(&edit).filter(|_| !stays).find_map(|anchor| {
                let mut found = Vec::new();
                for (index, (_, now, before)) in places.iter().enumerate() {
                    // Lines that a file had all along have not moved there.
                    if before.find(&anchor).next().is_none() {
                        found.extend(now.find(&anchor).map(|edit| (index, edit)));
                    }
                }
                found.pop().filter(|_| found.is_empty())
            });
            match place {
                Some((index, edit)) => placed.entry(index).or_default().push(edit),
                None => rest.push(edit),
            }
        }

        let mut carried = Carried::new();
        if let Some((path, _)) = home {
            let render = places[0].1.with(&placed.remove(&0).unwrap_or_default());
            carried.insert(path.to_owned(), merge(Some(base), &lines.with(&rest), &render));
        } else if !rest.is_empty() {
            return None;
        }
        for (index, edits) in placed {
            let (path, now, _) = &places[index];
            carried.insert((*path).to_owned(), Merged::Clean(now.with(&edits)));
        }
        Some(carried)
    }
}

impl Step<'_> {
    /// Adds the edits in `carried` to this step's text, which descends from `render` too.
    fn receive(&mut self, render: &str, carried: Merged) {
        let so_far = self.text.as_deref().unwrap_or(render);
        let merged = match carried {
            Merged::Clean(text) if text == render => return,
            carried if so_far == render => carried,
            Merged::Clean(text) => merge(Some(render), &text, so_far),
            Merged::Conflict(text) => {
                Merged::Conflict(merge(Some(render), &text, so_far).into_text())
            }
        };
        self.take(merged);
    }

    fn take(&mut self, merged: Merged) {
        if !merged.is_clean() {
            self.state = State::Conflicted;
        } else if self.state == State::Current {
            self.state = State::Stale;
        }
        self.action = Action::Merge;
        self.text = Some(merged.into_text().into());
    }
}
