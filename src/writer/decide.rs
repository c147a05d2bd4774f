//! What becomes of one file, given what was rendered last time, what is there, and the new render.

use std::borrow::Cow;

use super::folder::Found;
use super::lock::{Entry, Hash};
use super::merge::{Merged, merge};
use super::{Action, State, markers};
use crate::output::{File, Owner};

/// What becomes of one file.
#[derive(Debug)]
pub struct Decision<'a> {
    pub state: State,
    pub action: Action,
    /// What to write.
    pub text: Option<Cow<'a, str>>,
    /// What `orc.lock` is to say of it.
    pub entry: Option<Entry>,
}

/// `base` fetches an earlier render by its hash.
pub fn decide<'a>(
    old: Option<Entry>,
    found: &Found,
    new: Option<&'a File>,
    base: impl FnOnce(Hash) -> Option<String>,
) -> Decision<'a> {
    match new {
        None => no_longer_rendered(old, found),
        Some(File { text, owner: Owner::User }) => written_once(old, found, text),
        Some(File { text, owner: Owner::Generator }) => rendered(old, found, text, base),
    }
}

/// A file that is written once gets a header that comes later, unless its user has edited it.
pub fn with_header<'a>(old: Entry, text: &str, new: &'a File) -> Option<Decision<'a>> {
    let gains = new.owner == Owner::User && new.text != text && new.text.ends_with(text);
    (gains && old == Entry::Once(Hash::of(text)))
        .then(|| write(State::Stale, Action::Update, &new.text, Entry::Once(Hash::of(&new.text))))
}

fn no_longer_rendered(old: Option<Entry>, found: &Found) -> Decision<'static> {
    match (old.and_then(Entry::hash), found) {
        // Its edits had nowhere to go, and nobody has seen to them yet.
        (None, Found::Text(input)) if old.is_some() && markers::are_in(&input.text) => {
            keep(State::Conflicted, old)
        }
        (None, _) | (_, Found::Nothing) => keep(State::Current, None),
        (Some(hash), Found::Text(input)) if Hash::of(&input.text) == hash => {
            Decision { state: State::Orphaned, action: Action::Remove, text: None, entry: None }
        }
        // The entry stays, so that the edits are merged if the file is ever rendered again.
        _ => keep(State::Orphaned, old),
    }
}

fn written_once<'a>(old: Option<Entry>, found: &Found, text: &'a str) -> Decision<'a> {
    let written = old.and_then(Entry::hash);
    let entry = Entry::Once(written.unwrap_or_else(|| Hash::of(text)));
    match (written, found) {
        (None, Found::Nothing) => write(State::New, Action::Create, text, entry),
        (Some(_), Found::Nothing) => keep(State::Deleted, Some(entry)),
        (_, Found::Text(input)) if markers::are_in(&input.text) => {
            keep(State::Conflicted, Some(entry))
        }
        _ => keep(State::Current, Some(entry)),
    }
}

fn rendered<'a>(
    old: Option<Entry>,
    found: &Found,
    text: &'a str,
    base: impl FnOnce(Hash) -> Option<String>,
) -> Decision<'a> {
    let hash = Hash::of(text);
    let entry = Entry::Rendered(hash);
    let (last, on_disk) = match (old.and_then(Entry::hash), found) {
        (_, Found::Text(input)) if input.text == text => return keep(State::Current, Some(entry)),
        (None, Found::Nothing) => return write(State::New, Action::Create, text, entry),
        (None, _) => return keep(State::Foreign, Some(Entry::Foreign)),
        (Some(_), Found::Nothing) => return keep(State::Deleted, Some(entry)),
        (Some(last), Found::Other(_)) if last == hash => return keep(State::Edited, Some(entry)),
        (Some(_), Found::Other(_)) => return write(State::Stale, Action::Update, text, entry),
        (Some(last), Found::Text(input)) => (last, input.text.as_str()),
    };
    if Hash::of(on_disk) == last {
        write(State::Stale, Action::Update, text, entry)
    } else if markers::are_in(on_disk) && !markers::are_in(text) {
        // Markers inside markers help nobody. The old entry stays, so the merge is only put off.
        keep(State::Conflicted, old)
    } else if last == hash {
        keep(State::Edited, Some(entry))
    } else {
        match merge(base(last).as_deref(), on_disk, text) {
            Merged::Clean(merged) if merged == on_disk => keep(State::Edited, Some(entry)),
            Merged::Clean(merged) => write(State::Stale, Action::Merge, merged, entry),
            Merged::Conflict(merged) => write(State::Conflicted, Action::Merge, merged, entry),
        }
    }
}

fn keep(state: State, entry: Option<Entry>) -> Decision<'static> {
    Decision { state, action: Action::Keep, text: None, entry }
}

fn write<'a>(
    state: State,
    action: Action,
    text: impl Into<Cow<'a, str>>,
    entry: Entry,
) -> Decision<'a> {
    Decision { state, action, text: Some(text.into()), entry: Some(entry) }
}
