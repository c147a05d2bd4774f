//! A file's hand edits one by one, and where else the lines around each can be found.

use std::ops::Range;

use diffy::{DiffOptions, Line};

/// The most lines on each side of an edit that have to be found with it.
const CONTEXT: usize = 3;
/// Lines with fewer letters and digits than this, such as closing braces, could be anywhere.
const DISTINCTIVE: usize = 20;

/// A text's lines, between two empty strings that stand for its start and its end.
pub struct Lines<'a>(Vec<&'a str>);

/// Lines that were put in place of others.
#[derive(Debug, Clone)]
pub struct Edit {
    /// Which of the [`Lines`] they replace. Empty for an insertion.
    pub replaced: Range<usize>,
    pub text: String,
}

/// Lines of a text that hold an edit's place, and that the text has only once.
pub struct Anchor<'a> {
    lines: &'a [&'a str],
    /// The edit, counted from the first of them.
    edit: Edit,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self([""].into_iter().chain(text.split_inclusive('\n')).chain([""]).collect())
    }

    /// What turns this text into `edited`, in order.
    pub fn edits_to(&self, edited: &str) -> Vec<Edit> {
        let original = self.0.concat();
        let everything = original.len() + edited.len();
        let patch = DiffOptions::new().set_context_len(everything).create_patch(&original, edited);
        let (mut edits, mut at) = (Vec::<Edit>::new(), 1);
        for line in patch.hunks().iter().flat_map(diffy::Hunk::lines) {
            let (length, text) = match *line {
                Line::Context(_) => {
                    at += 1;
                    continue;
                }
                Line::Delete(_) => (1, ""),
                Line::Insert(text) => (0, text),
            };
            match edits.last_mut().filter(|edit| edit.replaced.end == at) {
                Some(edit) => {
                    edit.replaced.end += length;
                    edit.text += text;
                }
                None => edits.push(Edit { replaced: at..at + length, text: text.to_owned() }),
            }
            at += length;
        }
        edits
    }

    /// How many lines differ between this text and `other`.
    pub fn distance_to(&self, other: &str) -> usize {
        let size = |edit: &Edit| edit.replaced.len() + edit.text.lines().count();
        self.edits_to(other).iter().map(size).sum()
    }

    /// The ways to recognise the place of `edit`, the surest first. As for a merge, at least the
    /// line before it and the line after it must be unchanged.
    pub fn anchors(&self, edit: &Edit) -> impl Iterator<Item = Anchor<'_>> {
        let Range { start, end } = edit.replaced;
        let sides = || (1..=CONTEXT).rev();
        let spans = sides().flat_map(move |before| sides().map(move |after| (before, after)));
        let anchors = spans.map(move |(before, after)| {
            let first = start.saturating_sub(before);
            Anchor {
                lines: &self.0[first..self.0.len().min(end + after)],
                edit: Edit { replaced: start - first..end - first, text: edit.text.clone() },
            }
        });
        anchors.filter(|anchor| anchor.is_distinctive() && self.find(anchor).count() == 1)
    }

    /// The anchor's edit, at each place where this text has the anchor.
    pub fn find(&self, anchor: &Anchor) -> impl Iterator<Item = Edit> {
        let Edit { replaced, text } = &anchor.edit;
        let windows = self.0.windows(anchor.lines.len()).enumerate();
        windows.filter(|(_, window)| *window == anchor.lines).map(|(at, _)| Edit {
            replaced: at + replaced.start..at + replaced.end,
            text: text.clone(),
        })
    }

    /// The text with `edits` made.
    pub fn with(&self, edits: &[Edit]) -> String {
        self.rewrite(edits, |_, new| new.to_owned())
    }

    /// The lines in `range`, with `edits` made, which are in order and lie within it.
    pub fn part_with(&self, range: &Range<usize>, edits: &[Edit]) -> String {
        let (mut out, mut at) = (String::new(), range.start);
        for Edit { replaced, text } in edits {
            out.extend(self.0[at..replaced.start].iter().copied().chain([text.as_str()]));
            at = replaced.end;
        }
        out + &self.0[at..range.end].concat()
    }

    /// The text with what `join` makes of the old and the new lines of each edit.
    pub fn rewrite(&self, edits: &[Edit], join: impl Fn(&str, &str) -> String) -> String {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.replaced.start);
        let (mut out, mut at) = (String::new(), 0);
        for Edit { replaced, text } in edits {
            out.extend(self.0[at..replaced.start.max(at)].iter().copied());
            out += &join(&self.0[replaced.clone()].concat(), text);
            at = replaced.end.max(at);
        }
        out + &self.0[at..].concat()
    }
}

impl Anchor<'_> {
    fn is_distinctive(&self) -> bool {
        let letters = self.lines.iter().flat_map(|line| line.chars());
        letters.filter(|c| c.is_alphanumeric()).count() >= DISTINCTIVE
    }
}
