//! Sends an update, with all that it must hold beside the changes.

use serde_json::{Map, Value};

use super::{Api, Body, needed};
use crate::cloud::CloudError;
use crate::field_path::FieldPath;
use crate::rest::body::{keep_others, replace_objects};
use crate::rest::collection::UpdateFormat;
use crate::rest::form::Encoding;

/// What the spec has to say about the update that is being sent.
#[derive(Clone, Default)]
pub(crate) struct FromSpec {
    /// Its body as it would be with all that the spec has stated. It spares other keys of an object.
    pub stated: Value,
    /// The fields that it must hold, and that no read gives.
    pub resent: Map<String, Value>,
    /// Whether the server has accepted it before, to no effect.
    pub is_repeat: bool,
}

/// Where a read had a value that an update repeats, and that value.
type Copied = Vec<(&'static str, Value)>;

impl Api<'_> {
    pub(super) async fn update_value(&self, id: &str, mut body: Body) -> Result<(), CloudError> {
        let update = needed("update", self.collection.calls().update)?;
        let copied = self.complete(id, update.encoding, &mut body.fields).await?;
        let request = self.request(&update, Some(id))?;
        let request = self
            .collection
            .update_request(&update, request, body.fields);
        let Err(error) = self.call(request).await else {
            return Ok(());
        };
        let error = error.about(id).hiding(&body.secrets);
        // A conflict is terminal, unless it may be over a version that is no longer the latest.
        if matches!(error.status(), Some(409 | 412)) && self.is_stale(id, &copied).await? {
            let message = format!("the resource changed after it was read: {error}");
            return Err(CloudError::not_sent(message));
        }
        Err(error)
    }

    /// Adds to the changed `fields` what would be lost or refused without it.
    async fn complete(
        &self,
        id: &str,
        encoding: Encoding,
        fields: &mut Value,
    ) -> Result<Copied, CloudError> {
        let Value::Object(fields) = fields else {
            return Ok(Vec::new());
        };
        let from_spec = self.from_spec.map(|it| it.lock().clone());
        let FromSpec {
            stated,
            resent,
            is_repeat,
        } = from_spec.unwrap_or_default();
        for (field, value) in resent {
            fields.entry(field).or_insert(value);
        }
        let plain = self.collection.update_repeats.iter().map(|it| (*it, *it));
        let repeated = plain.chain(self.collection.update_echoes.iter().copied());
        let lacking = Vec::from_iter(repeated.filter(|(field, _)| !fields.contains_key(*field)));
        let merges = self.collection.update_format == UpdateFormat::MergePatch;
        let shares_keys = (merges || stated.is_object()) && fields.values().any(Value::is_object);
        if lacking.is_empty() && !shares_keys {
            return Ok(Vec::new());
        }
        let current = self.get_value(id).await?;
        for (name, sent) in fields.iter_mut() {
            match (merges, stated.get(name)) {
                // Each key of such a form stands alone, and replies have some that it refuses.
                (_, Some(stated)) if encoding == Encoding::DeepForm => {
                    replace_objects(sent, stated);
                }
                (true, stated) => replace_objects(sent, stated.unwrap_or(&current[name])),
                (false, Some(stated)) => {
                    // A server that has kept the keys which were left out merges, and takes a null.
                    if is_repeat {
                        replace_objects(sent, stated);
                    }
                    keep_others(sent, &current[name], stated);
                }
                (false, None) => {}
            }
        }
        let mut copied = Vec::new();
        for (field, place) in lacking {
            let value = FieldPath::new(place).get(&current);
            if let Some(value) = value.filter(|it| !it.is_null()) {
                fields.insert(field.to_owned(), value.clone());
                copied.push((place, value.clone()));
            }
        }
        Ok(copied)
    }

    /// Whether the resource no longer has what was `copied` from it.
    async fn is_stale(&self, id: &str, copied: &Copied) -> Result<bool, CloudError> {
        if copied.is_empty() {
            return Ok(false);
        }
        let now = self.get_value(id).await?;
        Ok(copied
            .iter()
            .any(|(place, value)| FieldPath::new(place).get(&now) != Some(value)))
    }
}
