//! What a run has to say: its problems, and its notices.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{DEFAULT_GROUP, Kind, Requested, Target};
use crate::problem::{Problem, Problems, quoted};
use crate::stages::catalog::{Catalog, Conventions, Login};

/// Something that is no mistake, but that the user should know.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Notice {
    /// How much it matters.
    pub level: Level,
    /// The kind that it is about.
    pub kind: Option<String>,
    /// What it is.
    pub text: String,
}

/// How much a [`Notice`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// A decision that was made for the user.
    Note,
    /// Something that can go wrong.
    Warning,
}

/// What one run has to say.
#[derive(Debug, Default)]
pub(super) struct Report {
    pub problems: Vec<Problem>,
    pub notices: Vec<Notice>,
}

impl Report {
    pub fn note(&mut self, kind: &str, text: String) {
        let notice = Notice { level: Level::Note, kind: Some(kind.to_owned()), text };
        if !self.notices.iter().rev().take_while(|n| n.kind == notice.kind).any(|n| *n == notice) {
            self.notices.push(notice);
        }
    }

    pub fn mention_logins(&mut self, login: &Login) {
        if let Login::Key { offered, .. } = login {
            let note =
                |text: &String| Notice { level: Level::Note, kind: None, text: text.clone() };
            self.notices.extend(offered.notes.iter().map(note));
        }
    }

    pub fn mention_other_managers(
        &mut self,
        kinds: &[Kind],
        borrowed: &[Kind],
        external: &BTreeSet<Target>,
    ) {
        let in_orc = |kind: &&Kind| {
            kind.conventions == Conventions::OpenStack
                && kind.target.group == DEFAULT_GROUP
                && Catalog::builtin().entries().any(|e| e.orc && e.kind == kind.name())
        };
        let shared: Vec<_> = kinds.iter().filter(in_orc).map(Kind::name).collect();
        if !shared.is_empty() {
            let text = format!(
                "Go ORC serves {} in {DEFAULT_GROUP} too; two managers must not serve one kind in one group",
                quoted(shared, "and"),
            );
            self.notices.push(Notice { level: Level::Warning, kind: None, text });
        }
        let is_wanted = |target: &&Target| {
            let inputs =
                kinds.iter().flat_map(|kind| &kind.inputs).flat_map(|input| input.flattened());
            inputs.filter_map(|input| input.reference()).any(|r| r.wanted && r.kind == target.name)
        };
        let awaited: Vec<_> = borrowed
            .iter()
            .map(|kind| &kind.target)
            .filter(|t| external.contains(t))
            .filter(is_wanted)
            .collect();
        if !awaited.is_empty() {
            let text = format!(
                "another manager, such as Go ORC, must serve {}; `--with-dependencies` generates what is referred to",
                quoted(awaited.iter().map(|target| &target.name), "and"),
            );
            self.notices.push(Notice { level: Level::Note, kind: None, text });
        }
    }

    /// Places each problem under the key that `orc.toml` has for its kind.
    pub fn into_problems(mut self, requested: &[Requested<'_>]) -> Problems {
        for problem in &mut self.problems {
            if let crate::problem::Place::Setting(keys) = &mut problem.place
                && let [table, kind, ..] = keys.as_mut_slice()
                && let Some(own) =
                    requested.iter().find(|own| table == "kinds" && own.identity.kind == *kind)
            {
                own.key.clone_into(kind);
            }
        }
        Problems(self.problems)
    }
}
