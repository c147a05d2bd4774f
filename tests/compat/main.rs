//! What earlier releases made, and what people wrote for them, against today's binary.
//!
//! The tests that compile are ignored here, and `tests/compat/run` runs them. See
//! `docs/compatibility.md`.

mod compiled;
mod facts;
mod moves;
mod pins;
mod regenerate;
mod release;
mod settings;
