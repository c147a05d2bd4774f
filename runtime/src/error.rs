//! Why a pass did not get the resource to where the spec wants it.

use std::time::Duration;

use crate::cloud::CloudError;

/// The result of an actuator's or a hook's work.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, or something to wait for. Its text becomes the message of the object's conditions.
#[derive(Debug, Clone, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] pub(crate) Problem);

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Problem {
    /// Transient, unless the call that failed gives it another class.
    #[error(transparent)]
    Cloud(CloudError),
    #[error("{0}")]
    Transient(String),
    /// Terminal, and the spec is at fault.
    #[error("{0}")]
    Invalid(String),
    /// Terminal, and the spec is not at fault.
    #[error("{0}")]
    Unrecoverable(String),
    /// The resource is in a failed state, from which only someone else can bring it back.
    #[error("{0}")]
    Failed(String),
    #[error("{0}")]
    Wait(String, Poll),
    /// No call is made until an annotation or a flag changes.
    #[error("{0}")]
    Paused(String),
    /// The cloud differs from the spec, and is only observed.
    #[error("{0}")]
    Drifted(String),
    /// The pass ran on an old copy of the object, and must start again without writing status.
    #[error("the object has changed")]
    Stale,
}

/// When to look again at something that is being waited for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Poll {
    /// When a watch reports a change.
    Watch,
    /// At once, unless passes keep on asking for that.
    Now,
    /// Quickly at first, then slowing down to the kind's period.
    Soon,
    After(Duration),
}

impl Error {
    /// The spec cannot work. Nothing more is tried until it changes.
    pub fn terminal(message: impl Into<String>) -> Self {
        Problem::Invalid(message.into()).into()
    }

    /// Something went wrong that may go right later. The pass is retried with backoff.
    pub fn transient(message: impl Into<String>) -> Self {
        Problem::Transient(message.into()).into()
    }

    /// Nothing is wrong, but something has yet to happen. The pass is repeated after `poll`.
    pub fn wait(message: impl Into<String>, poll: Duration) -> Self {
        Self::waiting(message, Poll::After(poll))
    }

    pub(crate) fn waiting(message: impl Into<String>, poll: Poll) -> Self {
        Problem::Wait(message.into(), poll).into()
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.0, Problem::Invalid(_) | Problem::Unrecoverable(_))
    }

    /// This error, with `change` made to its message.
    pub(crate) fn reworded(mut self, change: impl FnOnce(&str) -> String) -> Self {
        match &mut self.0 {
            Problem::Cloud(error) => error.reword(change),
            Problem::Transient(message)
            | Problem::Invalid(message)
            | Problem::Unrecoverable(message)
            | Problem::Failed(message)
            | Problem::Paused(message)
            | Problem::Drifted(message)
            | Problem::Wait(message, _) => *message = change(message),
            Problem::Stale => {}
        }
        self
    }

    /// The failed call behind this error, if there is one.
    pub fn cloud(&self) -> Option<&CloudError> {
        match &self.0 {
            Problem::Cloud(error) => Some(error),
            _ => None,
        }
    }
}

impl From<CloudError> for Error {
    fn from(error: CloudError) -> Self {
        Problem::Cloud(error).into()
    }
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        Self::transient(error.to_string())
    }
}
