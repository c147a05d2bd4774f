//! The manager as its operator sees it.
