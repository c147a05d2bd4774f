//! Follows one kind, whether or not its CRD exists yet.

use std::borrow::Cow;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use kube::core::{DynamicResourceScope, ObjectMeta};
use kube::runtime::watcher::{self, Error, Event, watcher};
use kube::{Api, Client};
use serde::Deserialize;

use super::Record;
use crate::kind::KindName;

const PAGE_TIMEOUT: Duration = Duration::from_secs(90);
const FIRST_RETRY: Duration = Duration::from_millis(250);
/// Also how long it can take to notice a new CRD.
const LONGEST_RETRY: Duration = Duration::from_secs(5);

/// The objects that one watch covers.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Feed {
    pub kind: KindName,
    /// `None` is every namespace.
    pub namespace: Option<Arc<str>>,
}

/// News from a watch.
pub(crate) enum Update {
    /// These are all the objects that there are.
    Listed(Vec<Record>),
    Changed(Box<Record>),
    Deleted(Box<Record>),
    /// The API server does not know the kind.
    NoCrd,
    Failed(String),
}

/// Lists, then watches, for ever.
pub(crate) async fn watch(client: Client, feed: Feed, mut report: impl FnMut(Update)) {
    let mut events = open(&client, &feed);
    let mut listed = Vec::new();
    let mut retry = FIRST_RETRY;
    let mut listing = true;
    loop {
        // kube times out a silent watch, but not a silent list.
        let patience = if listing { PAGE_TIMEOUT } else { Duration::MAX };
        let Ok(Some(event)) = tokio::time::timeout(patience, events.next()).await else {
            report(Update::Failed("the list timed out".to_owned()));
            events = open(&client, &feed);
            continue;
        };
        listing = matches!(event, Ok(Event::Init | Event::InitApply(_)));
        match event {
            Ok(Event::Init) => listed.clear(),
            Ok(Event::InitApply(record)) => listed.push(record),
            Ok(Event::InitDone) => report(Update::Listed(mem::take(&mut listed))),
            Ok(Event::Apply(record)) => {
                retry = FIRST_RETRY;
                report(Update::Changed(record.into()));
            }
            Ok(Event::Delete(record)) => report(Update::Deleted(record.into())),
            // The watcher lists again by itself when its resourceVersion has expired.
            Err(Error::WatchError(status)) if status.code == 410 => {
                tokio::time::sleep(FIRST_RETRY).await;
            }
            Err(error) => {
                if is_unknown_kind(&error) {
                    report(Update::NoCrd);
                    events = open(&client, &feed);
                } else {
                    report(Update::Failed(error.to_string()));
                }
                tokio::time::sleep(retry).await;
                retry = LONGEST_RETRY.min(retry * 2);
            }
        }
    }
}

/// Lists once. A kind that has no CRD has no objects.
pub(crate) async fn list(client: &Client, feed: Feed) -> Result<Vec<Record>, String> {
    let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
    let first = tokio::select! {
        () = watch(client.clone(), feed, |update| drop(sender.send(update))) => None,
        first = updates.recv() => first,
    };
    match first {
        Some(Update::Listed(records)) => Ok(records),
        Some(Update::Failed(error)) => Err(error),
        _ => Ok(Vec::new()),
    }
}

fn is_unknown_kind(error: &Error) -> bool {
    matches!(
        error,
        Error::InitialListFailed(kube::Error::Api(status))
        | Error::WatchStartFailed(kube::Error::Api(status)) if status.code == 404
    )
}

type Events = BoxStream<'static, watcher::Result<Event<Record>>>;

fn open(client: &Client, feed: &Feed) -> Events {
    if feed.kind.holds_data() {
        open_as::<true>(client.clone(), feed)
    } else {
        open_as::<false>(client.clone(), feed)
    }
}

fn open_as<const METADATA_ONLY: bool>(client: Client, feed: &Feed) -> Events {
    let api: Api<Watched<METADATA_ONLY>> = match &feed.namespace {
        Some(namespace) => Api::namespaced_with(client, namespace, &feed.kind),
        None => Api::all_with(client, &feed.kind),
    };
    let unwrap = |event: Event<Watched<METADATA_ONLY>>| match event {
        Event::Init => Event::Init,
        Event::InitApply(watched) => Event::InitApply(watched.0),
        Event::InitDone => Event::InitDone,
        Event::Apply(watched) => Event::Apply(watched.0),
        Event::Delete(watched) => Event::Delete(watched.0),
    };
    let events = watcher(api, watcher::Config::default());
    events.map(move |event| event.map(unwrap)).boxed()
}

/// A record as kube sees it: a resource whose kind is known only at run time.
#[derive(Debug, Clone, Deserialize)]
#[serde(transparent)]
pub(super) struct Watched<const METADATA_ONLY: bool>(Record);

impl<const METADATA_ONLY: bool> kube::Resource for Watched<METADATA_ONLY> {
    type DynamicType = KindName;
    type Scope = DynamicResourceScope;

    fn kind(name: &KindName) -> Cow<'_, str> {
        name.kind.into()
    }

    fn group(name: &KindName) -> Cow<'_, str> {
        name.group.into()
    }

    fn version(name: &KindName) -> Cow<'_, str> {
        name.version.into()
    }

    fn plural(name: &KindName) -> Cow<'_, str> {
        name.plural.into()
    }

    fn metadata_api() -> bool {
        METADATA_ONLY
    }

    fn meta(&self) -> &ObjectMeta {
        &self.0.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.0.metadata
    }
}
