//! The states of a simulated kind.

/// The states through which a resource passes. One that is not given is skipped.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct States {
    pub(super) field: &'static str,
    pub(super) ready: &'static str,
    pub(super) creating: Option<&'static str>,
    pub(super) updating: Option<&'static str>,
    pub(super) deleting: Option<&'static str>,
    pub(super) failed: Option<&'static str>,
}

impl States {
    /// `field` holds the state, which is `ready` at rest.
    pub const fn new(field: &'static str, ready: &'static str) -> Self {
        Self {
            field,
            ready,
            creating: None,
            updating: None,
            deleting: None,
            failed: None,
        }
    }

    /// After a create. The resource refuses changes meanwhile.
    pub const fn creating(mut self, state: &'static str) -> Self {
        self.creating = Some(state);
        self
    }

    /// After an update. The resource refuses changes meanwhile.
    pub const fn updating(mut self, state: &'static str) -> Self {
        self.updating = Some(state);
        self
    }

    /// After a delete.
    pub const fn deleting(mut self, state: &'static str) -> Self {
        self.deleting = Some(state);
        self
    }

    /// Where the fault `fail` leads.
    pub const fn failed(mut self, state: &'static str) -> Self {
        self.failed = Some(state);
        self
    }
}
