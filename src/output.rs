//! A rendered crate, in memory.

use std::collections::BTreeMap;

/// Files by their path in the crate, written with `/`.
pub type Files = BTreeMap<String, File>;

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
