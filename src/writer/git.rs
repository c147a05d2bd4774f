//! Asks git what the two sides of a merge had. It only reads, and any failure means "not known".

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::markers;
use crate::{paths, text};

/// How many commits may have followed the one that took conflict markers in.
const MOST_COMMITS: usize = 50;

/// A commit or a tree, seen from the crate's folder.
pub struct Commit {
    root: PathBuf,
    id: String,
}

/// The common ancestor, our side and their side.
type Sides = [Commit; 3];

impl Commit {
    /// Those of the merge, rebase, cherry-pick or revert that git has stopped in.
    pub fn under_way(root: &Path) -> Option<Sides> {
        paths::real(root).ancestors().find(|dir| dir.join(".git").exists())?;
        let own = PathBuf::from(git(root, &["rev-parse", "--absolute-git-dir"])?.trim_end());
        let has = |name: &str| own.join(name).exists();
        // Git leaves `REBASE_HEAD` behind, and also sets it to stop after a commit that went well.
        let is_rebase = (has("rebase-merge") && !has("rebase-merge/amend")) || has("rebase-apply");
        let head = |name: &str| has(name).then(|| Self::find(root, name))?;
        let ours = || Self::find(root, "HEAD");
        if let Some(theirs) = head("MERGE_HEAD") {
            merged(ours()?, theirs)
        } else if let Some(commit) = head("REVERT_HEAD") {
            reverted(ours()?, commit)
        } else {
            let theirs =
                head("CHERRY_PICK_HEAD").or_else(|| is_rebase.then(|| head("REBASE_HEAD"))?)?;
            picked(ours()?, theirs)
        }
    }

    /// Those that left the markers with this `label` in the file `path`. That may have been a squash
    /// or a stash, of which git keeps no note, and the markers may be committed already.
    pub fn behind_markers(root: &Path, path: &str, label: &str) -> Option<Sides> {
        let (mut ours, mut other_parent) = (Self::find(root, "HEAD")?, None);
        for _ in 0..MOST_COMMITS {
            if !ours.file(path).is_some_and(|text| markers::are_in(&text)) {
                break;
            }
            (other_parent, ours) = (ours.parent(2), ours.parent(1)?);
        }
        if let Some(theirs) = other_parent {
            return merged(ours, theirs);
        }
        // A label is `BRANCH`, `COMMIT (SUBJECT)` or `parent of COMMIT (SUBJECT)`.
        let named = |label: &str| Self::find(root, label.split([' ', ':']).next()?);
        match label.strip_prefix("parent of ") {
            Some(label) => reverted(ours, named(label)?),
            None if label.starts_with("Stashed changes") => stashed(ours, named("stash")?),
            None if label.contains(" (") => picked(ours, named(label)?),
            None => merged(ours, named(label)?),
        }
    }

    /// The files as git last left them, markers included. It has those until the next commit.
    pub fn as_left(root: &Path) -> Self {
        Self { root: root.to_owned(), id: "AUTO_MERGE".to_owned() }
    }

    /// The text of one of the crate's files.
    pub fn file(&self, path: &str) -> Option<String> {
        git(&self.root, &["cat-file", "blob", &format!("{}:./{path}", self.id)])
    }

    fn parent(&self, number: u8) -> Option<Self> {
        Self::find(&self.root, &format!("{}^{number}", self.id))
    }

    fn find(root: &Path, name: &str) -> Option<Self> {
        let commit = format!("{name}^{{commit}}");
        let id = git(root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])?;
        Some(Self { root: root.to_owned(), id: id.trim().to_owned() })
    }
}

/// Of several ancestors git makes one that no commit has.
fn merged(ours: Commit, theirs: Commit) -> Option<Sides> {
    let ids = git(&ours.root, &["merge-base", "--all", &ours.id, &theirs.id])?;
    let id = Some(ids.trim()).filter(|ids| !ids.contains('\n'))?.to_owned();
    Some([Commit { root: ours.root.clone(), id }, ours, theirs])
}

/// Git keeps no note of which parent of a merge it was told to take.
fn picked(ours: Commit, theirs: Commit) -> Option<Sides> {
    theirs.parent(2).is_none().then(|| stashed(ours, theirs))?
}

fn stashed(ours: Commit, theirs: Commit) -> Option<Sides> {
    Some([theirs.parent(1)?, ours, theirs])
}

fn reverted(ours: Commit, commit: Commit) -> Option<Sides> {
    picked(ours, commit).map(|[before, ours, commit]| [commit, ours, before])
}

fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    // In a hook these are set for the repository's top folder, and would make `root` count as that.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    let output = command.current_dir(root).args(arguments).stdin(Stdio::null()).output().ok()?;
    Some(text::decode(output.stdout).filter(|_| output.status.success())?.0)
}
