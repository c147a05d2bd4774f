//! A three-way merge in which changes to neighbouring lines do not conflict.
//!
//! Two kinds that are added on two branches change lines side by side, and beside hand edits. The
//! usual merge, like git's, gives up there.

use std::collections::HashSet;

use super::edits::{Edit, Lines};
use super::merge::Merged;

/// What becomes of two different insertions at one place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SamePlace {
    /// Two people's lines have no order.
    Conflict,
    /// `ours` is a person's and `theirs` is generated.
    KeepBoth,
}

/// Edits that concern the same lines.
#[derive(Default)]
struct Knot {
    sides: [Vec<Edit>; 2],
}

/// `base` with what changed from it to `ours`, and to `theirs`.
pub fn weave(base: &str, ours: &str, theirs: &str, same_place: SamePlace) -> Merged {
    let lines = Lines::of(base);
    let of_side = |side, text| lines.edits_to(text).into_iter().map(move |edit| (side, edit));
    let mut edits: Vec<_> = of_side(0, ours).chain(of_side(1, theirs)).collect();
    edits.sort_by_key(|(_, edit)| (edit.replaced.start, edit.replaced.end));

    let mut knots: Vec<Knot> = Vec::new();
    for (side, edit) in edits {
        let is_tied = |knot: &Knot| {
            knot.sides[1 - side].iter().any(|other| {
                let (ours, theirs) = if side == 0 { (&edit, other) } else { (other, &edit) };
                clash(ours, theirs)
                    || (same_place == SamePlace::KeepBoth && loses_its_line(ours, theirs))
            })
        };
        if !knots.last().is_some_and(is_tied) {
            knots.push(Knot::default());
        }
        knots.last_mut().expect("one was just added").sides[side].push(edit);
    }

    let untied = knots.iter().map(|knot| knot.untie(&lines, same_place));
    let (edits, are_clean): (Vec<_>, Vec<_>) = untied.unzip();
    let text = lines.with(&edits);
    if are_clean.contains(&false) { Merged::Conflict(text) } else { Merged::Clean(text) }
}

/// Neighbours that bring the same line would repeat it.
fn clash(a: &Edit, b: &Edit) -> bool {
    let (first, second) = (&a.replaced, &b.replaced);
    let touch = first.end == second.start || second.end == first.start;
    first == second
        || (first.start < second.end && second.start < first.end)
        || (touch && share_a_line(&a.text, &b.text))
}

/// A comment or an attribute would pass from a line that is no longer generated to the next one.
fn loses_its_line(ours: &Edit, theirs: &Edit) -> bool {
    ours.replaced.is_empty() && ours.replaced.end == theirs.replaced.start && theirs.text.is_empty()
}

fn share_a_line(a: &str, b: &str) -> bool {
    let theirs: HashSet<_> = b.lines().collect();
    a.lines().any(|line| line.contains(char::is_alphanumeric) && theirs.contains(line))
}

impl Knot {
    /// The one edit that stands for all, and whether it is free of markers.
    fn untie(&self, lines: &Lines, same_place: SamePlace) -> (Edit, bool) {
        let ranges = || self.sides.iter().flatten().map(|edit| &edit.replaced);
        let start = ranges().map(|range| range.start).min().unwrap_or_default();
        let replaced = start..ranges().map(|range| range.end).max().unwrap_or_default();
        let [ours, theirs] = self.sides.each_ref().map(|it| lines.part_with(&replaced, it));
        let original = lines.part_with(&replaced, &[]);
        let keeps_both = same_place == SamePlace::KeepBoth && !share_a_line(&ours, &theirs);
        let (text, is_clean) = if theirs == original || theirs == ours {
            (ours, true)
        } else if ours == original {
            (theirs, true)
        } else if replaced.is_empty() && keeps_both {
            // A comment or an attribute belongs to the next line, and an indented one to the last.
            let is_nested = indentation(&ours) > indentation(&theirs);
            (if is_nested { ours + &theirs } else { theirs + &ours }, true)
        } else {
            let text = format!(
                "<<<<<<< ours\n{ours}||||||| original\n{original}=======\n{theirs}>>>>>>> theirs\n"
            );
            (text, false)
        };
        (Edit { replaced, text }, is_clean)
    }
}

fn indentation(text: &str) -> usize {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    first.len() - first.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a line, with `_` for a space.
    fn woven(base: &str, ours: &str, theirs: &str, same_place: SamePlace) -> Option<String> {
        let text = |words: &str| words.replace(' ', "\n").replace('_', " ") + "\n";
        let merged = weave(&text(base), &text(ours), &text(theirs), same_place);
        let words = |text: String| text.trim_end().replace(' ', "_").replace('\n', " ");
        merged.is_clean().then(|| words(merged.into_text()))
    }

    #[test]
    fn neighbours_and_equal_changes_merge() {
        for (ours, theirs, expected) in [
            ("a B c d", "a b C d", "a B C d"),
            ("a b x c d", "a B c d", "a B x c d"),
            ("a x b c d", "a B c d", "a x B c d"),
            ("a c d", "a b x c d", "a x c d"),
            ("a B c d x", "a B c d", "a B c d x"),
        ] {
            for (ours, theirs) in [(ours, theirs), (theirs, ours)] {
                assert_eq!(woven("a b c d", ours, theirs, SamePlace::Conflict).unwrap(), expected);
            }
        }
    }

    #[test]
    fn the_same_lines_conflict() {
        for (ours, theirs) in [
            ("a B c d", "a X c d"),
            ("a c d", "a B c d"),
            ("a d", "a b x c d"),
            ("a x b c d", "a x B c d"),
            ("a x b c d", "a y b c d"),
        ] {
            assert_eq!(woven("a b c d", ours, theirs, SamePlace::Conflict), None, "{ours}");
        }
    }

    #[test]
    fn a_persons_lines_stay_with_the_line_that_they_are_about() {
        let both = |ours| woven("a c", ours, "a b c", SamePlace::KeepBoth).unwrap();
        assert_eq!(both("a #about-c c"), "a b #about-c c");
        assert_eq!(both("a __of-a c"), "a __of-a b c");
        assert_eq!(woven("a b c", "a #about-b b c", "a c", SamePlace::KeepBoth), None);
    }
}
