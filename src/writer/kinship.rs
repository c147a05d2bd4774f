//! Which files can be taken for one another's new place.

use std::collections::{BTreeSet, HashMap};

use crate::naming::folded;
use crate::output::{CRDS, Files, KINDS};

const RUNTIME: &str = "runtime/";

/// What a rendered crate's paths say about its files.
pub struct Kinship<'a> {
    files: &'a Files,
    /// The names by which paths mention the crate's kinds, folded.
    kinds: BTreeSet<String>,
}

impl<'a> Kinship<'a> {
    pub fn of(files: &'a Files) -> Self {
        let name = |path: &String| {
            let plural = || path.strip_prefix(CRDS)?.strip_suffix(".yaml");
            module(path).or_else(plural).filter(|name| *name != "kustomization").map(folded)
        };
        Self { files, kinds: files.keys().filter_map(name).collect() }
    }

    /// Whether lines of one file may have moved to the other. Two kinds' files are much alike, but
    /// an edit to a kind that leaves is not meant for one that arrives.
    pub fn relates(&self, a: &str, b: &str) -> bool {
        let extension = |path| name(path).rsplit_once('.').map(|(_, extension)| extension);
        extension(a) == extension(b)
            && match (a.starts_with(RUNTIME), b.starts_with(RUNTIME)) {
                (false, false) => self.kinds_in(a) == self.kinds_in(b),
                (a, b) => a && b,
            }
    }

    /// Whether the file was code of a part that the crate still has, and now builds without it.
    pub fn was_compiled(&self, path: &str) -> bool {
        let part = match module(path) {
            Some(module) => &format!("{KINDS}{module}/"),
            None if path.starts_with(RUNTIME) => RUNTIME,
            None if path.starts_with("src/") => "src/",
            None => return false,
        };
        path.ends_with(".rs") && self.files.keys().any(|other| other.starts_with(part))
    }

    fn kinds_in(&self, path: &str) -> BTreeSet<String> {
        let words = path.split('/').filter_map(|segment| segment.split(['.', '-']).next());
        words.map(folded).filter(|word| self.kinds.contains(word)).collect()
    }
}

/// How alike two files are, to sort by. `None` if their lines are less than half the same, by
/// length. Between equals, a file that has kept its name is likelier.
pub fn likeness((a, a_text): (&str, &str), (b, b_text): (&str, &str)) -> Option<(usize, bool)> {
    let mut unmatched = HashMap::<_, usize>::new();
    a_text.lines().for_each(|line| *unmatched.entry(line.trim()).or_default() += 1);
    let is_shared = |line: &&str| {
        unmatched.get_mut(*line).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    let shared: usize = b_text.lines().map(str::trim).filter(is_shared).map(str::len).sum();
    let size = |text: &str| text.lines().map(|line| line.trim().len()).sum::<usize>();
    let permille = (1000 * shared).checked_div(size(a_text).max(size(b_text)))?;
    (permille >= 500).then_some((permille, name(a) == name(b)))
}

/// The module of the kind whose code `path` is.
fn module(path: &str) -> Option<&str> {
    Some(path.strip_prefix(KINDS)?.split_once('/')?.0)
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
