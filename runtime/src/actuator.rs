//! What the runtime needs to know about one kind of cloud resource.

use std::fmt::Debug;
use std::future::ready;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cloud::{ErrorRule, Sensitive};
use crate::context::Context;
use crate::dependency::Dependency;
use crate::error::{Error, Result};
use crate::export::{Draft, Export};
use crate::field::Fixed;
use crate::kind::{Kind, KindName};
use crate::rest::{Change, Collection, Search};

/// The `spec.resource` of the actuator's kind.
pub type Spec<A> = <<A as Actuator>::Kind as Kind>::Resource;
/// The `spec.import.filter` of the actuator's kind.
pub type Filter<A> = <<A as Actuator>::Kind as Kind>::Filter;
/// The `status.resource` of the actuator's kind.
pub type Status<A> = <<A as Actuator>::Kind as Kind>::Status;

/// Translates between one kind's objects and the cloud's API.
///
/// An actuator says how to do each thing. The runtime decides when, and deals with what fails.
pub trait Actuator: Sized + Send + Sync + 'static {
    /// The kind that is served.
    type Kind: Kind;
    /// The resource as the API returns it.
    type Remote: DeserializeOwned + Clone + Debug + Send + Sync;
    /// The body of a create.
    type Create: Serialize + Debug + Send + Sync;
    /// The body of an update, made of [`Patch`](crate::diff::Patch)es. `()` if there is none.
    type Update: Serialize + Debug + Default + Send + Sync;

    /// Where the API keeps these resources.
    const COLLECTION: Collection;
    /// The kind's references, in the order in which waits for them are reported.
    const DEPENDENCIES: &'static [Dependency];
    /// How often a resource is read while it is changing.
    const POLLING: Polling = Polling::DEFAULT;
    /// Classes for errors. The first match wins, ahead of the runtime's defaults.
    const ERRORS: &'static [ErrorRule] = &[];

    /// The conditions that the kind's own code keeps in [`Notes`](crate::Notes).
    const CONDITIONS: &'static [&'static str] = &[];

    /// The kinds, beside Secrets and dependencies, whose objects a hook may ask to be woken by.
    const WATCHES: &'static [KindName] = &[];

    /// The immutable fields that replies show.
    const FIXED: &'static [Fixed] = &[];

    /// The states that count as ready only where the spec asks for them: a path in `spec.resource`,
    /// its value, and the state. A server that should be stopped is Available when it is.
    const ASKED_STATES: &'static [[&'static str; 3]] = &[];

    /// The field of `status.resource` by which an import filter with `newest` chooses: a time or a number.
    const NEWEST_BY: Option<&'static str> = None;

    /// How `manager export` makes a spec of a resource. Without it the kind is not exported.
    const EXPORT: Option<Export> = None;

    /// Whether several objects may stand for one resource. An object then takes the one that is
    /// there. The last to go deletes it, if one of them made it.
    const SHARED: bool = false;

    /// The resource's ID.
    fn id(remote: &Self::Remote) -> String;

    /// The ID of the resource that a status shows, for a kind that has no `status.id`.
    fn id_in_status(_status: Status<Self>) -> Option<String> {
        None
    }

    /// What the resource has to put into the Secret that `outputSecretRef` names, by key.
    fn secrets(_remote: &Self::Remote) -> Vec<(&'static str, Option<Sensitive>)> {
        Vec::new()
    }

    /// The request that creates what `spec` describes.
    fn create_request(cx: &Context, spec: &Spec<Self>) -> Result<Self::Create>;

    /// Looks up what a create has to wait for, or to note, before it is recorded. The hooks'
    /// [`prepare_create`](crate::Hooks::prepare_create) follows.
    fn prepare(
        _cx: &Context,
        _spec: &Spec<Self>,
        _request: &Self::Create,
    ) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// A search that is sure to match the resource that `request` creates, and little else.
    fn lookalikes(request: &Self::Create) -> Search;

    /// Creates the resource.
    fn create(
        cx: &Context,
        request: &Self::Create,
    ) -> impl Future<Output = Result<Self::Remote>> + Send;

    /// Reads the resource.
    fn get(cx: &Context, id: &str) -> impl Future<Output = Result<Self::Remote>> + Send;

    /// The fields in which `remote` differs from `spec`.
    fn update_request(
        _cx: &Context,
        _spec: &Spec<Self>,
        _remote: &Self::Remote,
    ) -> Result<Self::Update> {
        Ok(Self::Update::default())
    }

    /// Sends an update. It is not called with an empty request.
    fn update(
        _cx: &Context,
        _remote: &Self::Remote,
        _request: &Self::Update,
    ) -> impl Future<Output = Result<()>> + Send {
        let kind = Self::Kind::NAME.kind;
        ready(Err(Error::terminal(format!("{kind} cannot be updated"))))
    }

    /// Does the updates that have calls of their own, and goes on after one that fails.
    fn steps(
        _cx: &Context,
        _spec: &Spec<Self>,
        _remote: &Self::Remote,
    ) -> impl Future<Output = Vec<Result<Change>>> + Send {
        ready(Vec::new())
    }

    /// Whether the resource has something of the spec's that keeps referrers from being deleted.
    fn pins_referrers(_cx: &Context, _spec: &Spec<Self>, _remote: &Self::Remote) -> bool {
        false
    }

    /// Takes that away. It is called once the object and all its referrers are being deleted.
    fn unpin_referrers(
        _cx: &Context,
        _spec: &Spec<Self>,
        _remote: &Self::Remote,
    ) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// The logins that depend on the resource. Objects that are being deleted with those go first.
    fn logins(_remote: &Self::Remote) -> Option<Logins> {
        None
    }

    /// Other people's resources that a delete would take with it, beyond those that the
    /// [`Collection`] knows of. No delete is sent while there are any.
    fn children(
        _cx: &Context,
        _spec: &Spec<Self>,
        _remote: &Self::Remote,
    ) -> impl Future<Output = Result<Vec<String>>> + Send {
        ready(Ok(Vec::new()))
    }

    /// Asks for the resource to be deleted.
    fn delete(cx: &Context, remote: &Self::Remote) -> impl Future<Output = Result<()>> + Send;

    /// Whether the object's notes tell of further resources that were made for its own.
    fn has_belongings(_cx: &Context) -> bool {
        false
    }

    /// Deletes those, once its own has gone. The hooks' [`clean_up`](crate::Hooks::clean_up) follows.
    fn delete_belongings(_cx: &Context) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// The search that an import filter stands for.
    fn import(cx: &Context, filter: &Filter<Self>) -> Result<Search>;

    /// All resources that match `search`.
    fn list(
        cx: &Context,
        search: &Search,
    ) -> impl Future<Output = Result<Vec<Self::Remote>>> + Send {
        async { Ok(cx.api().list(search).await?) }
    }

    /// Adds to the `draft` of an exported spec what [`Self::EXPORT`] cannot say.
    fn export(
        _cx: &Context,
        _remote: &Self::Remote,
        _draft: &mut Draft,
    ) -> impl Future<Output = Result<()>> + Send {
        ready(Ok(()))
    }

    /// What the resource's state allows.
    fn availability(remote: &Self::Remote) -> Availability;

    /// Whether a managed resource that is ready has all that it needs to count as Available.
    fn is_complete(_spec: &Spec<Self>, _remote: &Self::Remote) -> bool {
        true
    }

    /// What `status.resource` shows. The runtime leaves out nulls and whatever is empty, apart from
    /// an empty text at the top.
    fn status(remote: Self::Remote) -> Status<Self>;
}

/// What a resource's state allows. Each string is the cloud's name for the state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Availability {
    /// It can be used.
    Ready,
    /// It cannot be used yet, but takes updates and deletes.
    Pending(String),
    /// It refuses changes for now, so updates and deletes are held back.
    Busy(String),
    /// It is broken. It can be updated and deleted, and is polled in case someone mends it.
    Failed(String),
    /// It is being deleted, and needs no second request.
    Deleting,
    /// It has been deleted, though the API still shows it.
    Gone,
}

/// The logins of a user, to a project, or both.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Logins {
    user: Option<String>,
    project: Option<String>,
}

impl Logins {
    /// Those of `user` to `project`, where `None` is any.
    pub fn of(user: Option<&str>, project: Option<&str>) -> Self {
        Self {
            user: user.map(str::to_owned),
            project: project.map(str::to_owned),
        }
    }

    /// Whether `login` may be one of these. What is not known of it counts only as long as
    /// something else agrees.
    pub(crate) fn include(&self, login: &Self) -> bool {
        let pairs = [(&self.user, &login.user), (&self.project, &login.project)];
        let known = pairs.map(|(ours, theirs)| ours.as_ref().zip(theirs.as_ref()));
        let mut known = known.into_iter().flatten().peekable();
        known.peek().is_some() && known.all(|(ours, theirs)| ours == theirs)
    }
}

/// How often a resource is read while it is changing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Polling {
    /// The longest pause while it is not ready. The first pauses are shorter.
    pub ready: Duration,
    /// The pause while it is being deleted.
    pub delete: Duration,
}

impl Polling {
    /// The periods of a kind that does not choose its own.
    pub const DEFAULT: Self = Self {
        ready: Duration::from_secs(15),
        delete: Duration::from_secs(1),
    };
}
