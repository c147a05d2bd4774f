//! Asks git what the two sides of a merge had. It only reads, and any failure means "not known".

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::markers;
use crate::text;

/// How many commits may have followed the one that took conflict markers in.
const MOST_COMMITS: usize = 50;

/// A commit, seen from the crate's folder.
pub struct Commit {
    root: PathBuf,
    id: String,
}

impl Commit {
    /// The common ancestor, our side and their side of the merge, rebase, cherry-pick, revert or
    /// stash that is under way. `marked` is a file with git's markers, which may be committed already.
    pub fn sides(root: &Path, marked: Option<(&str, &str)>) -> Option<[Self; 3]> {
        let find = |name: &str| Self::find(root, name);
        let merged = |ours: Self, theirs: Self| {
            Some([find(git(root, &["merge-base", &ours.id, &theirs.id])?.trim())?, ours, theirs])
        };
        let picked = |ours, theirs: Self| Some([theirs.parent(1)?, ours, theirs]);
        let reverted = |ours, commit: Self| picked(ours, commit).map(|[a, b, c]| [c, b, a]);

        let mut ours = find("HEAD")?;
        let Some((path, label)) = marked else {
            return match (find("MERGE_HEAD"), find("REVERT_HEAD")) {
                (Some(theirs), _) => merged(ours, theirs),
                (_, Some(commit)) => reverted(ours, commit),
                _ => picked(ours, find("CHERRY_PICK_HEAD").or_else(|| find("REBASE_HEAD"))?),
            };
        };
        let mut other_parent = find("MERGE_HEAD");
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
        let named = |label: &str| find(label.split([' ', ':']).next()?);
        match label.strip_prefix("parent of ") {
            Some(label) => reverted(ours, named(label)?),
            None if label.starts_with("Stashed changes") => picked(ours, find("stash")?),
            None if label.contains(" (") => picked(ours, named(label)?),
            None => merged(ours, named(label)?),
        }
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

fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    // In a hook these are set for the repository's top folder, and would make `root` count as that.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    let output = command.current_dir(root).args(arguments).stdin(Stdio::null()).output().ok()?;
    Some(text::decode(output.stdout).filter(|_| output.status.success())?.0)
}
