//! Where hand-written code changes what a generated controller does.

use std::future::ready;

use crate::actuator::{Actuator, Availability, Filter, Logins, Spec};
use crate::cloud::{CloudError, ErrorClass};
use crate::context::Context;
use crate::error::Result;
use crate::export::Draft;
use crate::object::Object;
use crate::rest::{Change, Search};

/// Adjustments to the actuator `A`. Every method has a default that changes nothing.
///
/// A hook that has the name of one of [`Actuator`]'s methods replaces that method, and falls through
/// to it with a call such as `NetworkActuator::create(cx, request)`.
///
/// A pass can be repeated or cut short at any point, so hooks must be safe to run again.
pub trait Hooks<A: Actuator>: 'static {
    /// Replaces [`Actuator::SHARED`].
    const SHARED: bool = A::SHARED;

    /// Decides whether this controller serves `object`.
    ///
    /// It is not asked again once a controller has recorded itself in the object's status.
    fn claim(_object: &Object<A::Kind>) -> Claim {
        Claim::Ours
    }

    /// Overrules the `class` given to a failed create, update or delete.
    fn classify(_error: &CloudError, class: ErrorClass) -> ErrorClass {
        class
    }

    // Create

    /// Changes a create request before it is sent. It also runs, with nothing sent, to check
    /// immutable fields.
    fn before_create(_cx: &Context, _spec: &Spec<A>, _request: &mut A::Create) -> Result<()> {
        Ok(())
    }

    /// Changes a create request after [`Self::before_create`], and may look things up to do so.
    ///
    /// It runs before the create is recorded. So an error from it costs nothing, the notes that it
    /// sets are stored before the create is sent, and a lost create is looked for as it left the
    /// request. An immutable field that it changes is never reported as differing from the spec.
    fn prepare_create(
        _cx: &Context,
        _spec: &Spec<A>,
        _request: &mut A::Create,
    ) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// Replaces [`Actuator::lookalikes`].
    fn lookalikes(request: &A::Create) -> Search {
        A::lookalikes(request)
    }

    /// Replaces [`Actuator::create`]. What it makes must match [`Self::lookalikes`] of `request`.
    ///
    /// After an error, the resource is looked for before another is made, unless the cloud has
    /// refused a call and has accepted no write.
    fn create(cx: &Context, request: &A::Create) -> impl Future<Output = Result<A::Remote>> + Send {
        A::create(cx, request)
    }

    // Read

    /// Replaces [`Actuator::get`]. To say that the resource does not exist, fail with
    /// [`CloudError::not_listed`].
    fn get(cx: &Context, id: &str) -> impl Future<Output = Result<A::Remote>> + Send {
        A::get(cx, id)
    }

    /// Replaces [`Actuator::import`].
    fn import(cx: &Context, filter: &Filter<A>) -> Result<Search> {
        A::import(cx, filter)
    }

    /// Replaces [`Actuator::list`]. It must give all that matches `search`, and nothing else:
    /// imports, the recovery of a lost create and the proof that a resource is gone rely on it.
    fn list(cx: &Context, search: &Search) -> impl Future<Output = Result<Vec<A::Remote>>> + Send {
        A::list(cx, search)
    }

    /// Replaces [`Actuator::export`]. It runs for `manager export`, so `cx` is about no object.
    fn export(
        cx: &Context,
        remote: &A::Remote,
        draft: &mut Draft,
    ) -> impl Future<Output = Result<()>> + Send {
        A::export(cx, remote, draft)
    }

    /// Runs whenever the resource has been made, found or read, unless the object is being deleted.
    /// Unlike [`Self::step`], it also runs for an unmanaged object and a busy resource, so it is the
    /// place to set notes and conditions. An error is reported, and the pass goes on.
    fn observe(_cx: &Context, _remote: &A::Remote) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// Overrules what the actuator `judged` the resource's state to allow.
    fn availability(_remote: &A::Remote, judged: Availability) -> Availability {
        judged
    }

    /// Replaces [`Actuator::is_complete`].
    fn is_complete(spec: &Spec<A>, remote: &A::Remote) -> bool {
        A::is_complete(spec, remote)
    }

    // Update

    /// Changes an update request, which may be empty. It is sent if it is not empty afterwards.
    fn before_update(
        _cx: &Context,
        _spec: &Spec<A>,
        _remote: &A::Remote,
        _request: &mut A::Update,
    ) -> Result<()> {
        Ok(())
    }

    /// Changes an update request after [`Self::before_update`], and may look things up to do so.
    fn prepare_update(
        _cx: &Context,
        _spec: &Spec<A>,
        _remote: &A::Remote,
        _request: &mut A::Update,
    ) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// Replaces [`Actuator::update`].
    fn update(
        cx: &Context,
        remote: &A::Remote,
        request: &A::Update,
    ) -> impl Future<Output = Result<()>> + Send {
        A::update(cx, remote, request)
    }

    /// Replaces [`Actuator::steps`]. To add one, use [`Self::step`].
    fn steps(
        cx: &Context,
        spec: &Spec<A>,
        remote: &A::Remote,
    ) -> impl Future<Output = Vec<Result<Change>>> + Send {
        A::steps(cx, spec, remote)
    }

    /// One more update step, run after the actuator's.
    fn step(
        _cx: &Context,
        _spec: &Spec<A>,
        _remote: &A::Remote,
    ) -> impl Future<Output = Result<Change>> + Send {
        ready(Ok(Change::None))
    }

    // Delete

    /// Replaces [`Actuator::pins_referrers`].
    fn pins_referrers(cx: &Context, spec: &Spec<A>, remote: &A::Remote) -> bool {
        A::pins_referrers(cx, spec, remote)
    }

    /// Replaces [`Actuator::unpin_referrers`].
    fn unpin_referrers(
        cx: &Context,
        spec: &Spec<A>,
        remote: &A::Remote,
    ) -> impl Future<Output = Result<()>> + Send {
        A::unpin_referrers(cx, spec, remote)
    }

    /// Replaces [`Actuator::logins`].
    fn logins(remote: &A::Remote) -> Option<Logins> {
        A::logins(remote)
    }

    /// Runs before each attempt to delete the resource, ahead of the check for
    /// [children](Self::children). An error holds the delete back.
    fn before_delete(
        _cx: &Context,
        _remote: &A::Remote,
    ) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// Replaces [`Actuator::children`].
    fn children(
        cx: &Context,
        spec: &Spec<A>,
        remote: &A::Remote,
    ) -> impl Future<Output = Result<Vec<String>>> + Send {
        A::children(cx, spec, remote)
    }

    /// Replaces [`Actuator::delete`].
    fn delete(cx: &Context, remote: &A::Remote) -> impl Future<Output = Result<()>> + Send {
        A::delete(cx, remote)
    }

    /// Undoes what other hooks have done. It is repeated until it succeeds, and until then the
    /// object keeps its finalizer and its notes.
    ///
    /// It is the last thing done for any object that is being deleted. It also runs before an object
    /// that stays forgets its resource: one that was deleted from outside and is to be made again,
    /// or one that `spec.import` has stopped naming.
    ///
    /// It runs even if the login fails. Calls to the cloud then give the login's error.
    fn clean_up(cx: &Context, _fate: Fate) -> impl Future<Output = Result<()>> + Send {
        // Outside the future, so that the runtime learns without running a hook that it need not log in.
        cx.reach.lacks_clean_up.get_or_init(|| ());
        ready(Ok(()))
    }
}

/// Who serves an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// This controller.
    Ours,
    /// Another one. The object gets no finalizer, status, event or cloud call from us.
    ImplementedElsewhere,
}

/// What has become of the resource of an object that is being [cleaned up](Hooks::clean_up).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It has been deleted, by anyone, or there never was one.
    Gone,
    /// It is left as it is: it is detached, imported, or shared with another object.
    Kept,
}

/// Hooks that change nothing.
#[derive(Debug, Clone, Copy)]
pub struct NoHooks;

impl<A: Actuator> Hooks<A> for NoHooks {}
