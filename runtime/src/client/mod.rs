//! Kinds whose calls go through a Rust crate, such as a database's driver.
//!
//! Such a kind has a file `client.rs`, which implements [`Connect`] and [`Calls`]. The runtime
//! decides when to make each call, keeps the client between passes, limits the time that a call
//! may take, and keeps secrets out of its errors.
//!
//! Several kinds share one connection by implementing [`Calls`] for the same type.

mod calling;
mod connection;
mod error;
mod provider;
#[cfg(any(test, feature = "testing"))]
mod rig;
mod secret;
#[cfg(test)]
mod tests;

pub use self::calling::Caller;
pub use self::error::{Error, Failure, Result};
pub use self::provider::Clients;
#[cfg(any(test, feature = "testing"))]
pub use self::rig::ClientRig;
pub use self::secret::Secret;
use crate::actuator::Actuator;
use crate::rest::Search;

/// A client, and the way to make one.
///
/// There is one for each content of a Secret, and passes use it side by side. It is made anew once
/// it [is broken](Self::is_broken), or a call has ended with an [unknown](Failure::Unknown) outcome.
pub trait Connect: Sized + Send + Sync + 'static {
    /// Makes a client from the Secret that an object's `cloudCredentialsRef` names.
    fn connect(secret: &Secret) -> impl Future<Output = Result<Self>> + Send;

    /// Names the server: its address, or better an ID of its own. It must hold no secret.
    ///
    /// An object records this in `status.scope`, and then leaves every other server alone, since
    /// its ID may mean someone else's resource there.
    fn server(&self) -> String;

    /// Whether the client is of no more use, as when its connection has closed.
    fn is_broken(&self) -> bool {
        false
    }

    /// What an error that was passed on with `?` means. [`Error::downcast_ref`] gives its cause.
    fn classify(_error: &Error) -> Failure {
        Failure::Unknown
    }
}

/// The calls on the resources of the actuator `A`.
pub trait Calls<A: Actuator>: Connect {
    /// Whether a create makes a second resource beside one with the same name and references.
    /// Otherwise none is sent while there is such a one, in case it would overwrite it.
    const ALLOWS_DUPLICATES: bool = false;

    /// The resource with this ID. `None` has to mean that it certainly does not exist.
    fn get(&self, id: &str) -> impl Future<Output = Result<Option<A::Remote>>> + Send;

    /// At least all the resources that match `search`. The runtime checks each of them, so
    /// narrowing the list, as by [`Search::text`], only saves time.
    fn list(&self, search: &Search) -> impl Future<Output = Result<Vec<A::Remote>>> + Send;

    /// Makes a resource, and fails if it exists. Once it may have been made, every error has to be
    /// [unknown](Error::unknown): any other says that there is nothing to look for.
    fn create(&self, request: &A::Create) -> impl Future<Output = Result<A::Remote>> + Send;

    /// Changes the fields of `remote` that `request` sets or clears. It has at least one.
    fn update(
        &self,
        remote: &A::Remote,
        request: &A::Update,
    ) -> impl Future<Output = Result<()>> + Send;

    /// Deletes `remote`. Its object goes once [`Self::get`] no longer finds it.
    fn delete(&self, remote: &A::Remote) -> impl Future<Output = Result<()>> + Send;
}
