//! Where hand-written code changes what a generated controller does.

use std::future::ready;

use crate::actuator::{Actuator, Availability, Spec};
use crate::cloud::{CloudError, ErrorClass};
use crate::context::Context;
use crate::error::Result;
use crate::object::Object;
use crate::rest::Change;

/// Adjustments to the actuator `A`. Every method has a default that changes nothing.
///
/// A pass can be repeated or cut short at any point, so hooks must be safe to run again.
pub trait Hooks<A: Actuator>: 'static {
    /// Decides whether this controller serves `object`.
    ///
    /// It is not asked again once a controller has recorded itself in the object's status.
    fn claim(_object: &Object<A::Kind>) -> Claim {
        Claim::Ours
    }

    /// Changes a create request before it is sent.
    fn before_create(_cx: &Context, _spec: &Spec<A>, _request: &mut A::Create) -> Result<()> {
        Ok(())
    }

    /// Changes an update request, which may be empty. It is sent if it is not empty afterwards.
    fn before_update(
        _cx: &Context,
        _spec: &Spec<A>,
        _remote: &A::Remote,
        _request: &mut A::Update,
    ) -> Result<()> {
        Ok(())
    }

    /// Overrules what the actuator `judged` the resource's state to allow.
    fn availability(_remote: &A::Remote, judged: Availability) -> Availability {
        judged
    }

    /// Overrules the `class` given to a failed create, update or delete.
    fn classify(_error: &CloudError, class: ErrorClass) -> ErrorClass {
        class
    }

    /// One more update step, run after the actuator's.
    fn step(
        _cx: &Context,
        _spec: &Spec<A>,
        _remote: &A::Remote,
    ) -> impl Future<Output = Result<Change>> + Send {
        ready(Ok(Change::None))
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

/// Hooks that change nothing.
#[derive(Debug, Clone, Copy)]
pub struct NoHooks;

impl<A: Actuator> Hooks<A> for NoHooks {}
