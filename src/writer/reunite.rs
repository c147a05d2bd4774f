//! Makes one text of a file that two branches have changed.
//!
//! Git merges texts, and cannot tell a generated line from a person's. Here the hand edits of each
//! side, and of their ancestor, are first put on the new render. What then differs is only what
//! people wrote, so only that can conflict.

use std::collections::HashMap;

use super::edits::Lines;
use super::markers;
use super::merge::{Merged, merge, with_line_end};
use super::weave::{SamePlace, weave};

/// One file in one commit.
#[derive(Clone)]
pub struct Version {
    pub text: String,
    /// The render that it descends from.
    pub base: String,
}

/// The file in the ancestor, in ours and in theirs.
pub type Versions = [Version; 3];

/// `render` with the hand edits of both sides.
pub fn reunite(versions: &Versions, render: &str) -> Merged {
    let rebased = |it: &Version| weave(&it.base, &it.text, render, SamePlace::KeepBoth).into_text();
    let [ancestor, ours, theirs] = versions.each_ref().map(rebased);
    weave(&ancestor, &ours, &theirs, SamePlace::Conflict)
}

/// Whether `text` is a merge of the versions and nothing more, so that it can be made again from them.
pub fn is_only_merged(text: &str, [ancestor, ours, theirs]: &Versions) -> bool {
    if !markers::are_in(text) {
        let merged = weave(&ancestor.text, &ours.text, &theirs.text, SamePlace::Conflict);
        return merged.into_text() == with_line_end(text);
    }
    // Each side of the markers is one version, with some of the changes of the other.
    let is_explained = |side: &str, own: &Version, other: &Version| {
        let allowed = changed_lines(&ancestor.text, &other.text);
        changed_lines(&own.text, side).iter().all(|(line, count)| allowed.get(line) >= Some(count))
    };
    let [first, second] = markers::sides(text);
    is_explained(&first, ours, theirs) && is_explained(&second, theirs, ours)
}

/// For a file that has been touched since the merge, or without git. The render that is most like
/// a text is taken for its base. Markers go only if that settles both of their sides.
pub fn by_likeness(
    text: &str,
    rivals: impl Iterator<Item = String>,
    versions: Option<&Versions>,
    render: &str,
) -> Option<Merged> {
    let joined = versions.map(|[a, b, c]| weave(&a.base, &b.base, &c.base, SamePlace::Conflict));
    let joined = joined.filter(Merged::is_clean).map(Merged::into_text);
    let mut bases: Vec<_> = joined.into_iter().chain(rivals).collect();
    let is_marked = markers::are_in(text);
    bases.extend((!is_marked && !bases.is_empty()).then(|| render.to_owned()));
    let rebased = |text: &str| {
        let mut bases = Vec::from_iter(&bases);
        bases.sort_by_cached_key(|base| Lines::of(base).distance_to(text));
        let mut merges = bases.into_iter().map(|base| merge(Some(base), text, render));
        // Someone may have put the other side's lines in by hand, and in another order.
        let sound =
            merges.find(|merged| !merged.is_clean() || !repeats(merged.text(), [text, render]));
        sound.unwrap_or_else(|| merge(None, text, render))
    };
    if !is_marked {
        return Some(rebased(text));
    }
    markers::gits_label(text)?;
    let [ours, theirs] = markers::sides(text).map(|side| rebased(&side));
    let are_clean = ours.is_clean() && theirs.is_clean();
    let both = merge(Some(render), &ours.into_text(), &theirs.into_text());
    (are_clean && both.is_clean() && !repeats(both.text(), [text, render])).then_some(both)
}

/// Whether `merged` has a line with words more often than either of its sources does.
fn repeats(merged: &str, sources: [&str; 2]) -> bool {
    let [merged, first, second] = [merged, sources[0], sources[1]].map(|text| {
        let mut counts = HashMap::<_, usize>::new();
        let lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
        lines.for_each(|line| *counts.entry(line).or_default() += 1);
        counts
    });
    merged.iter().any(|(line, count)| first.get(line).max(second.get(line)) < Some(count))
}

/// How often each line is added (`true`) or removed on the way from `before` to `after`.
fn changed_lines(before: &str, after: &str) -> HashMap<(String, bool), usize> {
    let (lines, mut counts) = (Lines::of(before), HashMap::new());
    for edit in lines.edits_to(after) {
        for (text, is_added) in [(&lines.part_with(&edit.replaced, &[]), false), (&edit.text, true)]
        {
            text.lines()
                .for_each(|line| *counts.entry((line.to_owned(), is_added)).or_default() += 1);
        }
    }
    counts
}
