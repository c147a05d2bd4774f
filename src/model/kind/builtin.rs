//! The Rust that one kind of the catalog brings with it.

use serde::Serialize;

use crate::rust_source::RustSource;

/// The text of a kind's `builtin.rs`, and what it offers. Both are empty if the kind has none.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Builtin {
    /// Its text.
    pub source: String,
    /// The names of its public functions and constants.
    pub items: Vec<String>,
}

impl Builtin {
    /// Whether it has a public function or constant of this name.
    pub fn has(&self, item: &str) -> bool {
        self.items.iter().any(|found| found == item)
    }

    /// Whether it needs the runtime's `download` feature.
    pub(crate) fn downloads(&self) -> bool {
        // The first test spares most kinds the parser.
        self.source.contains("download")
            && RustSource::new(&self.source).uses("orc_runtime", "download")
    }
}
