//! Turns the model into files.

pub mod engine;
