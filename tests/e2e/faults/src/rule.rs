//! Which calls a proxy disturbs, and how.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use tokio::sync::watch;

use crate::{Call, Reply, eventually};

type EditReply = dyn Fn(&Call, &mut Reply) + Send + Sync;
type Choose = dyn Fn(&Call) -> Option<Fault> + Send + Sync;

/// What happens to a call.
#[derive(Clone)]
pub enum Fault {
    /// The client gets this reply, and the server sees nothing.
    Refuse(Reply),
    /// The connection is closed, and the server sees nothing.
    Disconnect,
    /// Nothing happens until the rule is lifted. Then the connection is closed.
    Hang,
    /// The call goes on once the rule is lifted, even if the client has given up.
    Hold,
    /// The call goes on after this long, even if the client has given up.
    Delay(Duration),
    /// The server does the work, and then the connection is closed.
    LoseReply,
    /// The server does the work, and its reply waits until the rule is lifted.
    HoldReply,
    /// A watch's events wait until the rule is lifted. This also stops watches that are already open.
    HoldEvents,
    /// The server gets a changed request. See [`Fault::edit_request`].
    EditRequest(Arc<dyn Fn(&mut Call) + Send + Sync>),
    /// The client gets a changed reply. See [`Fault::edit_reply`].
    EditReply(Arc<EditReply>),
}

impl Fault {
    /// Refuses with [`Reply::error`].
    pub fn status(status: u16) -> Self {
        Self::Refuse(Reply::error(status))
    }

    /// Changes a request's path, query, headers or body. The record keeps the original.
    pub fn edit_request(edit: impl Fn(&mut Call) + Send + Sync + 'static) -> Self {
        Self::EditRequest(Arc::new(edit))
    }

    /// Changes the reply, after the server has done the work.
    pub fn edit_reply(edit: impl Fn(&Call, &mut Reply) + Send + Sync + 'static) -> Self {
        Self::EditReply(Arc::new(edit))
    }
}

/// Picks calls and their fault. Of a proxy's rules, the oldest that picks a call decides.
pub struct Rule {
    choose: Box<Choose>,
    skip: usize,
    times: usize,
}

impl Rule {
    /// Gives `fault` to every call that [`Call::is`] `method` and `path`.
    pub fn new(method: &str, path: &str, fault: Fault) -> Self {
        let (method, path) = (method.to_owned(), path.to_owned());
        Self::choosing(move |call| call.is(&method, &path).then(|| fault.clone()))
    }

    /// Lets `choose` decide for each call.
    pub fn choosing(choose: impl Fn(&Call) -> Option<Fault> + Send + Sync + 'static) -> Self {
        Self { choose: Box::new(choose), skip: 0, times: usize::MAX }
    }

    /// Narrows the rule to calls that pass `test`.
    pub fn when(self, test: impl Fn(&Call) -> bool + Send + Sync + 'static) -> Self {
        let choose = self.choose;
        Self { choose: Box::new(move |call| test(call).then(|| choose(call))?), ..self }
    }

    /// Spares the first `skip` calls that match.
    pub fn skip(self, skip: usize) -> Self {
        Self { skip, ..self }
    }

    /// Disturbs no more than `times` calls.
    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }
}

/// A rule in force. Dropping the handle does not lift it.
#[derive(Clone)]
pub struct RuleHandle(Arc<State>);

struct State {
    rule: Rule,
    matches: AtomicUsize,
    lifted: watch::Sender<bool>,
}

impl RuleHandle {
    pub(crate) fn new(rule: Rule) -> Self {
        Self(Arc::new(State { rule, matches: 0.into(), lifted: watch::Sender::new(false) }))
    }

    /// Ends the rule, and releases what it holds.
    pub fn lift(&self) {
        self.0.lifted.send_replace(true);
    }

    /// How many calls it has disturbed. For [`Fault::HoldEvents`], how many times it stopped a watch.
    pub fn hits(&self) -> usize {
        self.0.matches.load(SeqCst).saturating_sub(self.0.rule.skip).min(self.0.rule.times)
    }

    /// Waits until `count` calls have arrived and met the rule.
    pub async fn hit(&self, count: usize) {
        let enough = async || match self.hits() {
            hits if hits < count => Err(format!("there were {hits}")),
            _ => Ok(()),
        };
        eventually(&format!("{count} calls to meet a rule"), enough).await;
    }

    pub(crate) async fn lifted(&self) {
        // The sender is in `self`, so it cannot have gone.
        let _ = self.0.lifted.subscribe().wait_for(|lifted| *lifted).await;
    }

    /// The fault for `call`, if there is one and it is `wanted`.
    pub(crate) fn apply(&self, call: &Call, wanted: fn(&Fault) -> bool) -> Option<Fault> {
        let State { rule, matches, lifted } = &*self.0;
        if *lifted.borrow() {
            return None;
        }
        let fault = (rule.choose)(call).filter(wanted)?;
        (matches.fetch_add(1, SeqCst).checked_sub(rule.skip)? < rule.times).then_some(fault)
    }
}
