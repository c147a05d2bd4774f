//! Finds one resource in a reply, which may list others beside it.

use serde_json::Value;

use super::Api;
use crate::cloud::CloudError;
use crate::rest::operation::Operation;

/// What tells the resource of a call from others.
#[derive(Clone, Copy)]
pub(super) enum Mark<'a> {
    Id(&'a str),
    /// The fields of its create.
    Sent(&'a Value),
}

impl Api<'_> {
    /// The resource in the `reply` to `operation`, with its fields where the reply has them.
    pub(super) fn resource_in(
        &self,
        operation: &Operation,
        reply: Value,
        mark: Mark<'_>,
    ) -> Result<Value, CloudError> {
        operation.reply.pick(reply, |resource| {
            let resource = self.collection.flattened(resource.clone());
            match mark {
                Mark::Id(id) => self.collection.id_of(&resource).as_deref() == Some(id),
                Mark::Sent(fields) => shows(&resource, fields),
            }
        })
    }
}

/// Whether `resource` has some of the single values that were `sent`, and contradicts none.
fn shows(resource: &Value, sent: &Value) -> bool {
    let is_single = |it: &Value| it.is_string() || it.is_number() || it.is_boolean();
    let fields = sent.as_object().into_iter().flatten();
    let mut pairs = fields
        .filter_map(|(name, value)| Some((value, resource.get(name)?)))
        .filter(|(value, shown)| is_single(value) && is_single(shown))
        .peekable();
    pairs.peek().is_some() && pairs.all(|(value, shown)| value == shown)
}
