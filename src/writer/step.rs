//! What a run would do to one file.

use std::borrow::Cow;

use serde::Serialize;

use super::LOCK;
use super::folder::Found;
use super::merge::merge;
use crate::output::Owner;
use crate::{permissions, syntax};

/// What becomes of one file.
#[derive(Debug)]
pub struct Step<'a> {
    /// Its path in the crate.
    pub path: String,
    /// How it stands.
    pub state: State,
    /// What is done about that.
    pub action: Action,
    pub(super) found: Found,
    pub(super) text: Option<Cow<'a, str>>,
    /// Whether hand edits leave it for other files, which must therefore be written first.
    pub(super) gives_edits: bool,
    /// Whether it is to be a program, whatever it was.
    pub(super) is_executable: bool,
}

/// How a file stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// There is nothing to say of it.
    Current,
    /// It is rendered for the first time.
    New,
    /// Its render has changed.
    Stale,
    /// It has hand edits and is otherwise up to date.
    Edited,
    /// Its user deleted it.
    Deleted,
    /// It has conflict markers, or the merge gives it some.
    Conflicted,
    /// It is no longer rendered.
    Orphaned,
    /// We would write it, but someone else has.
    Foreign,
}

/// What is done to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Nothing.
    Keep,
    /// It is written for the first time.
    Create,
    /// It is replaced, having no hand edits.
    Update,
    /// It gets the new render merged with hand edits: its own, or those of a file that has moved here.
    Merge,
    /// It is removed, having no hand edits or having passed them on.
    Remove,
}

impl<'a> Step<'a> {
    /// The step that gives one of the writer's own files a new text.
    pub(super) fn replace(path: &str, found: Found, text: Cow<'a, str>) -> Self {
        let (state, action) = match &found {
            Found::Nothing => (State::New, Action::Create),
            Found::Text(input) if input.text == text => (State::Current, Action::Keep),
            _ => (State::Stale, Action::Update),
        };
        Self {
            text: (action != Action::Keep).then_some(text),
            ..Self::new(path, state, action, found)
        }
    }

    pub(super) fn new(path: &str, state: State, action: Action, found: Found) -> Self {
        let path = path.to_owned();
        Self { path, state, action, found, text: None, gives_edits: false, is_executable: false }
    }

    /// Turns a merge that would break the file, as by giving a key twice, into a conflict.
    pub(super) fn doubt_merge(&mut self) {
        if let (State::Stale, Action::Merge) = (self.state, self.action)
            && let (Some(before), Some(merged)) = (self.before(), &self.text)
            && !syntax::is_sound(&self.path, merged)
            && syntax::is_sound(&self.path, before)
        {
            let marked = merge(None, before, merged).into_text();
            (self.state, self.text) = (State::Conflicted, Some(marked.into()));
        }
    }

    /// Makes the file a program, and writes it again if nothing else is wrong with it.
    pub(super) fn make_executable(&mut self, owner: Owner) {
        self.is_executable = true;
        let Found::Text(input) = &self.found else {
            return;
        };
        let action = match self.state {
            _ if owner == Owner::User || permissions::is_executable(&input.permissions) => return,
            State::Current => Action::Update,
            State::Edited => Action::Merge,
            _ => return,
        };
        (self.state, self.action, self.text) =
            (State::Stale, action, Some(input.text.clone().into()));
    }

    /// Whether the file is `orc.lock`, which changes with any other and is not for reading.
    #[must_use]
    pub fn is_lock(&self) -> bool {
        self.path == LOCK
    }

    /// What the step changes, as a unified diff.
    #[must_use]
    pub fn diff(&self) -> Option<String> {
        if self.action == Action::Keep {
            return None;
        }
        Some(self.diff_between(self.before(), self.text.as_deref()))
    }

    /// What a person has made of `render`, as a unified diff.
    pub(crate) fn diff_from(&self, render: &str) -> String {
        self.diff_between(Some(render), self.before())
    }

    fn diff_between(&self, before: Option<&str>, after: Option<&str>) -> String {
        let name = |side, text: Option<&str>| {
            text.map_or("/dev/null".to_owned(), |_| format!("{side}/{}", self.path))
        };
        let mut options = diffy::DiffOptions::new();
        options.set_original_filename(name("a", before)).set_modified_filename(name("b", after));
        options.create_patch(before.unwrap_or_default(), after.unwrap_or_default()).to_string()
    }

    pub(super) fn before(&self) -> Option<&str> {
        self.found.text()
    }
}
