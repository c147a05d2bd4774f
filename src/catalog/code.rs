//! The catalog's Rust for one kind, and what its first lines say that `orc.toml` may change.

/// The code is left out, rather than refuse a setting which would break it.
const OPTIONAL: &str = "// The kind also works without this file.";
const FLEXIBLE: &str = "// These fields may be renamed, required or optional: ";
const ONLY_READ: &str = "// It uses these fields only in a reply, if at all: ";

/// A kind's `builtin.rs`.
#[derive(Debug)]
pub struct Code {
    /// The text that is emitted.
    pub source: &'static str,
    /// The fields whose name and presence it can bear a change of. It follows a rename.
    pub flexible: Vec<&'static str>,
    /// The fields that a spec and a request may have in any form, or lack.
    pub only_read: Vec<&'static str>,
}

impl Code {
    pub(super) fn new(mut source: &'static str) -> Self {
        let mut list = |start: &str| {
            let Some((line, rest)) = source.strip_prefix(start).and_then(|it| it.split_once('\n'))
            else {
                return Vec::new();
            };
            source = rest;
            line.split(',').map(str::trim).collect()
        };
        let (flexible, only_read) = (list(FLEXIBLE), list(ONLY_READ));
        Self { source, flexible, only_read }
    }

    /// Whether the kind also works without it.
    pub fn is_optional(&self) -> bool {
        self.source.starts_with(OPTIONAL)
    }
}
