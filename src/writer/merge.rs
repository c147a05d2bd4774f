//! Joins hand edits and a new render.

use std::ops::Range;

use diffy::{DiffOptions, Line};

use super::edits::{Edit, Lines};
use super::markers;

/// The merged text: clean, or with conflict markers.
pub enum Merged {
    Clean(String),
    Conflict(String),
}

impl Merged {
    pub fn is_clean(&self) -> bool {
        matches!(self, Self::Clean(_))
    }

    /// `whole`, with this text in place of `range`.
    pub fn within(mut self, whole: &str, range: &Range<usize>) -> Self {
        let (Self::Clean(text) | Self::Conflict(text)) = &mut self;
        *text = [&whole[..range.start], text, &whole[range.end..]].concat();
        self
    }

    pub fn text(&self) -> &str {
        let (Self::Clean(text) | Self::Conflict(text)) = self;
        text
    }

    pub fn into_text(self) -> String {
        let (Self::Clean(text) | Self::Conflict(text)) = self;
        text
    }
}

/// Merges what changed from `base` to `edited` with what changed from `base` to `rendered`.
pub fn merge(base: Option<&str>, edited: &str, rendered: &str) -> Merged {
    let edited = with_line_end(edited);
    let three_ways = |base| {
        let merged = diffy::merge(base, &edited, rendered);
        merged.or_else(|marked| keep_ends(base, &edited, rendered).ok_or(marked))
    };
    match base.map(three_ways) {
        Some(Ok(text)) => Merged::Clean(text),
        Some(Err(text)) => Merged::Conflict(text),
        None if edited == rendered => Merged::Clean(edited),
        None => Merged::Conflict(side_by_side(&edited, rendered)),
    }
}

/// `edited`, with markers around each edit, for a file that has no new render to merge it with.
pub fn stranded(base: Option<&str>, edited: &str) -> String {
    let marked = |original: &str, ours: &str| {
        format!(
            "<<<<<<< ours\n{ours}||||||| original\n{original}=======\n\
             >>>>>>> theirs: this file is no longer part of the crate; move your edit, then delete it\n"
        )
    };
    if markers::are_in(edited) {
        return edited.to_owned();
    }
    let lines = Lines::of(base.unwrap_or_default());
    lines.rewrite(&lines.edits_to(edited), marked)
}

/// Without one, a marker would be joined to the last line.
pub fn with_line_end(text: &str) -> String {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{end}")
}

/// Lines that were added at the very start or end stay there, unless the render adds some there too.
fn keep_ends(base: &str, edited: &str, rendered: &str) -> Option<String> {
    let lines = Lines::of(base);
    let (mut edits, theirs) = (lines.edits_to(edited), lines.edits_to(rendered));
    let [head, tail] = [1, base.lines().count() + 1].map(|at| {
        let is_there = |edit: &Edit| edit.replaced == (at..at);
        let index = edits.iter().position(is_there).filter(|_| !theirs.iter().any(is_there));
        index.map(|index| edits.remove(index).text).unwrap_or_default()
    });
    let rest = diffy::merge(base, &lines.with(&edits), rendered).ok()?;
    // The render may have come to have those very lines.
    let is_new =
        |end: &str| end.is_empty() || !rendered.contains(end.trim()) || base.contains(end.trim());
    (is_new(&head) && is_new(&tail)).then(|| [head, rest, tail].concat())
}

/// Without a base nobody can tell who changed a line, so every difference is a conflict.
fn side_by_side(edited: &str, rendered: &str) -> String {
    let everything = edited.len() + rendered.len();
    let patch = DiffOptions::new().set_context_len(everything).create_patch(edited, rendered);
    let lines: Vec<_> = patch.hunks().iter().flat_map(diffy::Hunk::lines).collect();
    let is_shared = |line: &Line<str>| matches!(line, Line::Context(_));
    let mut out = String::new();
    for run in lines.chunk_by(|a, b| is_shared(a) == is_shared(b)) {
        let (mut ours, mut theirs) = (String::new(), String::new());
        for line in run {
            match line {
                Line::Context(text) => out.push_str(text),
                Line::Delete(text) => ours.push_str(text),
                Line::Insert(text) => theirs.push_str(text),
            }
        }
        if ours != theirs {
            out.extend(["<<<<<<< ours\n", &ours, "=======\n", &theirs, ">>>>>>> theirs\n"]);
        }
    }
    out
}
