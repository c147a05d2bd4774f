//! Values that pass between objects, and to pods.

mod publishing;
mod rings;
mod sources;
