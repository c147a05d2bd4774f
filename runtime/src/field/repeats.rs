//! Counts the writes that a server accepts, pass after pass, without effect.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// How often the same write is sent. More than once, since a server may be slow to show it.
pub(crate) const MOST_REPEATS: u8 = 3;

/// For each write, the passes in a row that have sent it. One that a pass does not need is forgotten.
#[derive(Debug, Clone, Default)]
pub(crate) struct Repeats {
    before: HashMap<Write, u8>,
    now: HashMap<Write, u8>,
}

/// Stands for a write, and holds nothing of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Write(u64);

impl Write {
    pub fn of(content: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Repeats {
    /// Whether `write`, which this pass needs, may be sent once more.
    pub fn allows(&mut self, write: Write) -> bool {
        let count = self.count(write);
        self.now.entry(write).or_insert(count);
        count < MOST_REPEATS
    }

    /// Whether the last pass had `write` accepted.
    pub fn was_accepted(&self, write: Write) -> bool {
        self.count(write) > 0
    }

    pub fn accepted(&mut self, write: Write) {
        self.now.insert(write, self.count(write).saturating_add(1));
    }

    /// Whether this pass has had a write accepted that the last one had too.
    pub fn has_repeated(&self) -> bool {
        let mut counts = self.now.iter();
        counts.any(|(write, count)| *count > self.count(*write).max(1))
    }

    /// The counts with which the next pass starts.
    pub fn for_next_pass(&self) -> Self {
        Self {
            before: self.now.clone(),
            now: HashMap::new(),
        }
    }

    fn count(&self, write: Write) -> u8 {
        self.before.get(&write).copied().unwrap_or_default()
    }
}
