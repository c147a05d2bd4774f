//! Which release's conventions a document is read by.

use serde::Deserialize;

/// Better conventions give some kinds other names and fields. A crate keeps the ones that it has,
/// until its owner asks for a later edition.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub enum Edition {
    /// A plain collection has the name and the fields that release 0.1 gave it.
    #[default]
    First = 1,
    /// That of a new crate.
    Second = 2,
}

impl Edition {
    /// The one that a new crate gets.
    pub const LATEST: Self = Self::Second;

    /// Whether names and fields must stay as release 0.1 had them.
    pub fn is_first(self) -> bool {
        self == Self::First
    }
}

impl TryFrom<i64> for Edition {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let known = [Self::First, Self::Second].into_iter().find(|it| *it as i64 == number);
        known.ok_or_else(|| format!("there is no edition {number}; choose 1 or 2"))
    }
}
