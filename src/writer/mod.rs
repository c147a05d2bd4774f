//! Brings a folder in line with a rendered crate without losing a hand edit.
//!
//! [`Folder::open`] waits for other runs, [`Folder::plan`] only reads, and [`Folder::apply`] writes.
//! A check and a dry run are a plan that is not applied.
//!
//! | On disk | Holds |
//! |---|---|
//! | `orc.lock` | the format's version, and the hash of each file as it was last rendered |
//! | `.orc/base/renders` | those renders, which only a merge needs |
//! | `.orc/openapi`, `.orc/openapi.d/` | the API's description in one file or several, if it was given from outside the crate |
//! | `.orc/schema.json` | the schema of `orc.toml`, if that points to it |
//! | `.orc/pending/` | while a run writes: the new files, and a journal of where they go |

mod apply;
mod bases;
mod branches;
mod breaking;
mod decide;
mod edits;
mod folder;
mod follow;
mod git;
mod journal;
mod kinship;
mod lock;
pub(crate) mod markers;
mod merge;
mod plan;
mod prepare;
mod records;
mod refuse;
mod reunite;
mod sides;
mod step;
mod weave;

pub(crate) use bases::{Bases, Wanted};
pub use folder::{Access, Folder, Input};
pub(crate) use lock::Hash;
pub(crate) use merge::{Merged, merge};
pub(crate) use plan::Traits;
pub use plan::{Options, Plan};
pub(crate) use records::Record;
pub use step::{Action, State, Step};

/// The crate's one input.
pub const CONFIG: &str = "orc.toml";
/// Where a crate keeps its copy of an OpenAPI document.
pub const DOCUMENT: &str = ".orc/openapi";
/// The record of what was generated.
pub const LOCK: &str = "orc.lock";
const OWN: &str = ".orc";
const BASES: &str = ".orc/base";
const RENDERS: &str = ".orc/base/renders";
/// What takes the place of [`RENDERS`] once every file of a run has arrived.
const NEXT_RENDERS: &str = ".orc/base/renders.next";
const PENDING: &str = ".orc/pending";
const JOURNAL: &str = ".orc/pending/journal";

#[cfg(test)]
mod tests;
