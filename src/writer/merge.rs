//! Joins hand edits and a new render.

use diffy::{DiffOptions, Line};

use super::edits::Lines;

/// The merged text: clean, or with conflict markers.
pub enum Merged {
    Clean(String),
    Conflict(String),
}

impl Merged {
    pub fn is_clean(&self) -> bool {
        matches!(self, Self::Clean(_))
    }

    pub fn into_text(self) -> String {
        let (Self::Clean(text) | Self::Conflict(text)) = self;
        text
    }
}

/// Merges what changed from `base` to `edited` with what changed from `base` to `rendered`.
pub fn merge(base: Option<&str>, edited: &str, rendered: &str) -> Merged {
    let edited = with_line_end(edited);
    match base.map(|base| diffy::merge(base, &edited, rendered)) {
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
    if has_markers(edited) {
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

/// Whether a merge, ours or git's, has been left unfinished in `text`.
pub fn has_markers(text: &str) -> bool {
    ["<<<<<<< ", ">>>>>>> "].iter().all(|marker| text.lines().any(|line| line.starts_with(marker)))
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
