//! Lets the next run know how far an interrupted one got.
//!
//! A run first writes every new file below `.orc/pending/files/`, then the journal, and only then
//! moves the files into place. A move is atomic, so a pending file that is gone has arrived. That
//! tells exactly which render each file descends from, even if it was edited since. Nothing is
//! replayed: the next run corrects its view of `orc.lock` and plans afresh.

use serde::{Deserialize, Serialize};

use super::folder::Found;
use super::lock::{Entry, Lock};
use super::{Folder, JOURNAL, PENDING};
use crate::output::check_path;
use crate::problem::Problem;

/// One file that a run set out to write or remove.
#[derive(Debug, Serialize, Deserialize)]
pub struct Move {
    pub path: String,
    /// Its entry in `orc.lock` afterwards. Without one it is being removed.
    pub entry: Option<Entry>,
}

/// Where the new text of the file `path` waits. The folders there mirror the crate's.
pub fn pending(path: &str) -> String {
    format!("{PENDING}/files/{path}")
}

/// Brings `lock` up to what an interrupted run did, and gives the files that it removed.
pub fn catch_up(folder: &Folder, lock: &mut Lock) -> Result<Vec<String>, Problem> {
    let moves: Option<Vec<Move>> = match folder.read(JOURNAL)? {
        Found::Nothing => return Ok(Vec::new()),
        Found::Text(input) => serde_json::from_str(&input.text).ok(),
        Found::Other(_) => None,
    };
    let sound = |moves: &Vec<Move>| moves.iter().all(|step| check_path(&step.path).is_ok());
    let moves = moves.filter(sound).ok_or_else(|| {
        Problem::new(format!("`{}` is damaged", folder.path(JOURNAL).display()))
            .help(format!("delete `{}` and run again", folder.path(PENDING).display()))
    })?;
    let mut removed = Vec::new();
    for Move { path, entry } in moves {
        let source = if entry.is_some() { &pending(&path) } else { &path };
        if folder.path(source).symlink_metadata().is_err() {
            lock.set(&path, entry);
            removed.extend(entry.is_none().then_some(path));
        }
    }
    Ok(removed)
}
