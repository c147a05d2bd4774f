//! Why a client's call failed, and what follows from that.

use std::error::Error as StdError;
use std::fmt;
use std::panic::Location;

/// The result of a client's call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a failed call means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The server will never accept this. A create or an update is not tried again until the spec
    /// changes, and any other call is retried with backoff.
    Refused,
    /// The call has changed nothing, and may work later. It is retried with backoff.
    TryAgain,
    /// The call may have been carried out, or may yet be. A create is not repeated until the
    /// runtime has looked for its resource for `--late-create-window`.
    Unknown,
    /// To a get or a delete: the resource does not exist. Otherwise like [`Self::TryAgain`].
    NotFound,
}

/// A failed call. Its text becomes the message of the object's conditions.
///
/// `?` makes one from any standard error, which [`Connect::classify`](super::Connect::classify)
/// then judges.
pub struct Error(Cause);

enum Cause {
    Passed(Box<dyn StdError + Send + Sync>),
    Judged(Failure, String),
    /// With the file that says so.
    NotImplemented(&'static str),
}

impl Error {
    /// What `?` does, for an error that is no standard one itself, such as a box or `anyhow`'s.
    pub fn new(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        Self(Cause::Passed(error.into()))
    }

    /// A [`Failure::Refused`].
    pub fn refused(message: impl fmt::Display) -> Self {
        Self(Cause::Judged(Failure::Refused, message.to_string()))
    }

    /// A [`Failure::TryAgain`].
    pub fn try_again(message: impl fmt::Display) -> Self {
        Self(Cause::Judged(Failure::TryAgain, message.to_string()))
    }

    /// A [`Failure::Unknown`].
    pub fn unknown(message: impl fmt::Display) -> Self {
        Self(Cause::Judged(Failure::Unknown, message.to_string()))
    }

    /// A [`Failure::NotFound`].
    pub fn not_found(message: impl fmt::Display) -> Self {
        Self(Cause::Judged(Failure::NotFound, message.to_string()))
    }

    /// The call has yet to be written. Objects name it and the calling file, and keep trying.
    #[track_caller]
    pub fn not_implemented() -> Self {
        Self(Cause::NotImplemented(Location::caller().file()))
    }

    /// The error that was passed on, or else the first of its sources, that is an `E`.
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        self.chain().find_map(|error| error.downcast_ref())
    }

    /// What it means, unless that is for the client to say.
    pub(super) fn failure(&self) -> Option<Failure> {
        match self.0 {
            Cause::Passed(_) => None,
            Cause::Judged(failure, _) => Some(failure),
            Cause::NotImplemented(_) => Some(Failure::TryAgain),
        }
    }

    /// The file that lacks the call.
    pub(super) fn unwritten_in(&self) -> Option<&'static str> {
        match self.0 {
            Cause::NotImplemented(file) => Some(file),
            _ => None,
        }
    }

    fn chain(&self) -> impl Iterator<Item = &(dyn StdError + 'static)> {
        let first = match &self.0 {
            Cause::Passed(error) => Some(&**error as &(dyn StdError + 'static)),
            _ => None,
        };
        std::iter::successors(first, |&error| error.source())
    }
}

impl<E: StdError + Send + Sync + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Judged(_, message) => f.write_str(message),
            Cause::NotImplemented(file) => write!(f, "not implemented in {file}"),
            Cause::Passed(_) => {
                // Some errors print their source, and others leave that to the reader.
                let mut texts: Vec<String> = Vec::new();
                for text in self.chain().map(ToString::to_string) {
                    if texts.last().is_none_or(|outer| !outer.contains(&text)) {
                        texts.push(text);
                    }
                }
                f.write_str(&texts.join(": "))
            }
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({:?}, {self})", self.failure())
    }
}
