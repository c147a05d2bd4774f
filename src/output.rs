//! A rendered crate, in memory.

use std::collections::BTreeMap;

/// Files by their path in the crate, written with `/`.
pub type Files = BTreeMap<String, File>;

/// The folder that has a folder for each kind's code.
pub(crate) const KINDS: &str = "src/kinds/";

/// The folder of the CRDs.
pub(crate) const CRDS: &str = "config/crd/";

/// The most that one file may have.
pub(crate) const MAX_FILE_BYTES: usize = 64 << 20;

/// One rendered file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Its text, with `\n` line ends.
    pub text: String,
    /// Who looks after it.
    pub owner: Owner,
}

/// Who looks after a file once it exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// It is rendered again on every run, and hand edits are merged in.
    Generator,
    /// It is written once and never touched again.
    User,
}

/// Checks that a rendered file may have this path: inside the crate, on any system, and none of
/// the files that belong to the writer or to git.
///
/// # Errors
///
/// Why it may not, to follow "which".
#[doc(hidden)]
pub fn check_path(path: &str) -> Result<(), &'static str> {
    const RESERVED: [&str; 3] = ["orc.toml", "orc.lock", ".orc"];
    // Some file systems ignore case, and dots and spaces at the end of a name.
    let segments = || path.split('/').map(|segment| segment.trim_end_matches(['.', ' ']));
    let is = |segment: &str, name: &str| segment.eq_ignore_ascii_case(name);
    if segments().any(str::is_empty) {
        Err("is no plain path inside the crate")
    } else if path.contains(|c: char| c.is_control() || "\\:*?\"<>|".contains(c)) {
        Err("has a character that not every file system allows")
    } else if segments().take(1).any(|first| RESERVED.iter().any(|name| is(first, name)))
        || segments().any(|segment| is(segment, ".git"))
    {
        Err("is reserved")
    } else {
        Ok(())
    }
}
