//! Knows which values of the Secrets that a spec names the cloud has.

use std::collections::{BTreeMap, BTreeSet};

use super::status::Status;
use super::{Desired, Pass};
use crate::cluster::{ClusterError, Key};
use crate::context::{Applied, Context};
use crate::dependency::Dependency;
use crate::error::Result;

/// The resourceVersion of each Secret whose value is sent again when it changes, by the path of its
/// reference. Taken before the data is read, it never claims more than was sent.
pub(super) fn versions(pass: Pass<'_>, desired: &Desired) -> BTreeMap<String, u64> {
    let version = |(dependency, secrets): (&Dependency, Vec<Key>)| {
        Some((dependency.path.to_owned(), newest(pass, &secrets)?))
    };
    followed(pass, desired).filter_map(version).collect()
}

/// Whether any of those has been written since its value was sent.
pub(super) fn are_due(pass: Pass<'_>, desired: &Desired, status: &Status) -> bool {
    let is_new =
        |(path, now): (&String, &u64)| status.sent_version(path).is_some_and(|it| it != *now);
    versions(pass, desired).iter().any(is_new)
}

/// Tells `cx` which Secrets' values the cloud has. One that has been deleted stays as it was sent.
pub(super) async fn recall(
    pass: Pass<'_>,
    cx: &mut Context,
    desired: &Desired,
    status: &Status,
) -> Result<()> {
    for (dependency, secrets) in followed(pass, desired) {
        let name = dependency.joined(&desired.json["resource"]);
        let shown = dependency.applied.zip(status.core.resource.as_ref());
        let Some(name) = name.filter(|name| shown.is_some_and(|(at, all)| all[at] == *name)) else {
            continue;
        };
        let sent = status.sent_version(dependency.path);
        let mut changed = BTreeSet::new();
        for secret in &secrets {
            let now = pass.engine.secret_version(secret);
            // Of several Secrets, all but the newest are older than what was recorded.
            let is_written = |sent: &u64| {
                now.is_some_and(|now| now > *sent || (now != *sent && secrets.len() == 1))
            };
            if let Some(sent) = sent.filter(is_written) {
                match pass.engine.changed_keys(secret, sent).await {
                    Err(ClusterError::NotFound) => {}
                    keys => changed.extend(keys?),
                }
            }
        }
        cx.applied
            .insert(dependency.path, Applied { name, changed });
    }
    Ok(())
}

/// A reference inside a list names several Secrets, and the latest write to any stands for all.
fn newest(pass: Pass<'_>, secrets: &[Key]) -> Option<u64> {
    let version = |secret| pass.engine.secret_version(secret);
    secrets.iter().filter_map(version).max()
}

fn followed<'a>(
    pass: Pass<'a>,
    desired: &Desired,
) -> impl Iterator<Item = (&'a Dependency, Vec<Key>)> {
    let dependencies = pass.controller.dependencies.iter();
    let followed = dependencies.filter(|dependency| dependency.applied.is_some());
    followed.map(move |dependency| {
        let names = dependency.names(&desired.json).into_iter();
        let keys = names.map(|name| pass.key.sibling(dependency.kind, name));
        (dependency, keys.collect())
    })
}
