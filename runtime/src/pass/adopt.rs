//! With `--adopt-by-name`, takes a lookalike in place of creating a resource.

use serde_json::Value;

use super::create::lookalikes_of;
use super::{Desired, Pass};
use crate::actuator::Availability;
use crate::adapter::Remote;
use crate::cluster::Severity;
use crate::context::Context;
use crate::diff;
use crate::error::{Error, Result};
use crate::rest::Search;

impl Pass<'_> {
    /// With `--adopt-by-name`, the resource that a create would have adopted.
    pub(super) async fn find_adoptable(
        &mut self,
        cx: &mut Context,
        desired: &Desired,
    ) -> Result<Option<Box<dyn Remote>>> {
        // A spec that never got as far as a request cannot have a resource.
        let Ok(plan) = self.plan(cx, desired).await else {
            return Ok(None);
        };
        let search = lookalikes_of(cx, &*plan);
        let mut lookalikes = self.list(cx, &search).await?;
        self.adopt(cx, desired, &search, &mut lookalikes)
    }

    pub(super) fn adopt(
        &mut self,
        cx: &Context,
        desired: &Desired,
        search: &Search,
        lookalikes: &mut Vec<Box<dyn Remote>>,
    ) -> Result<Option<Box<dyn Remote>>> {
        // An empty search matches everything, which is no likeness at all.
        let vague = cx
            .collection
            .adoptable_by
            .is_some_and(|field| !search.looks_at(field));
        if !self.engine.settings.adopt_by_name || search.is_empty() || vague {
            return Ok(None);
        }
        let spec = desired.resource()?;
        lookalikes.retain(|remote| {
            remote.availability() != Availability::Deleting
                && !self.is_taken(cx, &**remote)
                && has_items(&**remote, spec, cx.collection.adoption_lists)
        });
        let cloud = self.engine.provider.name();
        if lookalikes.len() > 1 {
            let message = format!("found more than one matching {cloud} resource during adoption");
            return Err(Error::terminal(message));
        }
        let adopted = lookalikes.pop();
        if let Some(remote) = &adopted {
            let note = format!("Adopted {cloud} resource {}", remote.id());
            self.publish(Severity::Normal, "Adopted", note);
            self.bind(cx, remote.id());
        }
        Ok(adopted)
    }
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
