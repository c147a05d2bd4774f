//! What the last sweep over the lab found for each kind.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// How far a kind is proved to work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    /// Its generated cases and the convergence check passed against a real server.
    Verified,
    /// It compiles, and an API server accepts its CRD.
    Compiled,
    /// The catalog has no entry for it, or its settings change the entry's calls.
    Untested,
}

#[derive(Deserialize)]
struct Record {
    kinds: BTreeMap<String, Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    verified: bool,
}

impl Proof {
    /// The proof of one of the catalog's kinds.
    pub(super) fn of(kind: &str) -> Self {
        static RECORD: LazyLock<Record> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../catalog/sweep.json"))
                .unwrap_or_else(|error| panic!("the built-in sweep results: {error}"))
        });
        match RECORD.kinds.get(kind) {
            Some(Outcome { verified: true }) => Self::Verified,
            _ => Self::Compiled,
        }
    }

    /// It, for the column `TESTED`.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Compiled => "compiled",
            Self::Untested => "no",
        }
    }

    /// It, in words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Verified => "verified against a real server",
            Self::Compiled => "only compiled",
            Self::Untested => "not tested",
        }
    }
}
