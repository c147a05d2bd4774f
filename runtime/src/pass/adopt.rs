//! With `--adopt-by-name`, takes a lookalike in place of creating a resource.

use serde_json::Value;

use super::{Desired, Pass, rivals};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cluster::Severity;
use crate::context::Context;
use crate::diff;
use crate::error::{Error, Result};
use crate::rest::Search;

/// The one of the `lookalikes` that `search` found which the object may have, if any.
pub(super) fn adopt(
    pass: Pass<'_>,
    cx: &Context,
    desired: &Desired,
    search: &Search,
    mut lookalikes: Vec<Box<dyn Remote>>,
) -> Result<Option<Box<dyn Remote>>> {
    if !applies(pass, cx, search) {
        return Ok(None);
    }
    let spec = desired.resource()?;
    lookalikes.retain(|remote| {
        remote.availability() != Availability::Deleting
            && !rivals::is_taken(pass, cx, &**remote)
            && has_items(&**remote, spec, cx.collection.adoption_lists)
    });
    let cloud = pass.cloud();
    if lookalikes.len() > 1 {
        let message = format!("found more than one matching {cloud} resource during adoption");
        return Err(Error::terminal(message));
    }
    let adopted = lookalikes.pop();
    if let Some(remote) = &adopted {
        let note = format!("Adopted {cloud} resource {}", remote.id());
        pass.publish(Severity::Normal, "Adopted", note);
    }
    Ok(adopted)
}

/// Whether what `search` finds may be adopted.
pub(super) fn applies(pass: Pass<'_>, cx: &Context, search: &Search) -> bool {
    let telling = cx.collection.adoptable_by;
    // An empty search matches everything, which is no likeness at all.
    let is_vague = search.is_empty() || telling.is_some_and(|field| !search.looks_at(field));
    pass.engine.settings.adopt_by_name && !is_vague
}

/// Whether the resource's status shows every item that `spec` has in these lists.
fn has_items(remote: &dyn Remote, spec: &Value, lists: &[&str]) -> bool {
    let status = remote.status().unwrap_or_default();
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    lists.iter().all(|list| {
        let found = items(&status[list]);
        items(&spec[list])
            .iter()
            .all(|wanted| found.iter().any(|it| diff::matches(wanted, it)))
    })
}
