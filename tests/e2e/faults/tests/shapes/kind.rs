//! The kinds of `tests/e2e/apis/shapes/orc.toml`.

use orc_faults::{AnyKind, Kube};
use serde_json::{Value, json};

/// A kind of the crate, and a sort of resource on the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// An ordinary collection, and the parent of alarms, signs and rafts.
    Shed,
    /// A collection whose document is corrected.
    Toy,
    /// A singleton that is always there, and that a delete resets.
    Alarm,
    /// A singleton with a create.
    Sign,
    /// A singleton with no parent and no delete.
    Banner,
    /// An association of a shed and a toy.
    ShedToy,
    /// No read.
    Key,
    /// No list, and its name is its ID.
    Note,
    /// No list, and the server chooses its ID.
    Ticket,
    /// Made by a job that names it.
    Boat,
    /// Made by a job that does not name it.
    Raft,
    /// An ordinary collection, whose server keeps values in forms of its own.
    Fence,
}

impl Kind {
    pub const ALL: [Self; 12] = [
        Self::Shed,
        Self::Toy,
        Self::Alarm,
        Self::Sign,
        Self::Banner,
        Self::ShedToy,
        Self::Key,
        Self::Note,
        Self::Ticket,
        Self::Boat,
        Self::Raft,
        Self::Fence,
    ];

    pub fn is_in_shed(self) -> bool {
        matches!(self, Self::Alarm | Self::Sign | Self::ShedToy | Self::Raft)
    }

    pub fn is_singleton(self) -> bool {
        matches!(self, Self::Alarm | Self::Sign | Self::Banner)
    }

    /// The text that tests set, edit and look at.
    pub fn field(self) -> &'static str {
        match self {
            Self::Shed | Self::Fence => "name",
            Self::Toy | Self::Boat | Self::Raft => "colour",
            Self::Alarm => "tone",
            Self::ShedToy => "toy_id",
            Self::Key => "label",
            Self::Sign | Self::Banner | Self::Note | Self::Ticket => "text",
        }
    }
}

impl AnyKind for Kind {
    const API_VERSION: &str = "shapes.example.com/v1alpha1";

    fn credentials() -> Value {
        json!({"secretName": Kube::SECRET})
    }
}
