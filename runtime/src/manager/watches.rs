//! The watches that feed the engine.

use std::sync::Arc;

use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::flags::Flags;
use crate::cluster::{Feed, watch};
use crate::engine::Engine;
use crate::kind::KindName;

/// Returns once every watch has listed its objects or failed to, so that passes start informed.
pub(super) async fn start(
    engine: &Arc<Engine>,
    client: &kube::Client,
    flags: &Flags,
    watches: &mut JoinSet<()>,
) {
    let mut first_reports = Vec::new();
    for kind in engine.kinds() {
        for namespace in flags.namespaces() {
            let (engine, feed) = (engine.clone(), Feed { kind, namespace });
            // Dropping the sender is the signal.
            let (unreported, reported) = oneshot::channel::<()>();
            let mut unreported = Some(unreported);
            watches.spawn(watch(client.clone(), feed.clone(), move |update| {
                engine.update(&feed, update);
                unreported.take();
            }));
            first_reports.push(reported);
        }
    }
    let is_late = !engine.kinds().contains(&KindName::CONFIG_MAP);
    for namespace in flags.namespaces().into_iter().filter(|_| is_late) {
        let (engine, client, kind) = (engine.clone(), client.clone(), KindName::CONFIG_MAP);
        watches.spawn(async move {
            engine.config_maps_wanted.wait().await;
            let feed = Feed { kind, namespace };
            watch(client, feed.clone(), |update| engine.update(&feed, update)).await;
        });
    }
    futures::future::join_all(first_reports).await;
}
