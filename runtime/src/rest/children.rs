//! The resources that a service deletes along with their parent.

/// A listing of the children that a delete would take with it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Children {}
