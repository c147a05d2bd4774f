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
    let version = |(dependency, secret): (&Dependency, Key)| {
        Some((
            dependency.path.to_owned(),
            pass.engine.secret_version(&secret)?,
        ))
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
    for (dependency, secret) in followed(pass, desired) {
        let shown = dependency.applied.zip(status.core.resource.as_ref());
        if shown.is_none_or(|(field, resource)| resource[field] != *secret.name) {
            continue;
        }
        let now = pass.engine.secret_version(&secret);
        let sent = status.sent_version(dependency.path);
        let changed = match sent.filter(|sent| now.is_some_and(|now| now != *sent)) {
            Some(sent) => match pass.engine.changed_keys(&secret, sent).await {
                Err(ClusterError::NotFound) => BTreeSet::new(),
                changed => changed?,
            },
            None => BTreeSet::new(),
        };
        let name = secret.name.to_string();
        cx.applied
            .insert(dependency.path, Applied { name, changed });
    }
    Ok(())
}

fn followed<'a>(pass: Pass<'a>, desired: &Desired) -> impl Iterator<Item = (&'a Dependency, Key)> {
    let dependencies = pass.controller.dependencies.iter();
    let followed = dependencies.filter(|dependency| dependency.applied.is_some());
    followed.filter_map(move |dependency| {
        let name = dependency.names(&desired.json).pop()?;
        Some((dependency, pass.key.sibling(dependency.kind, name)))
    })
}
