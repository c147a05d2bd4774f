//! Sends an update, with all that it must hold beside the changes.

use serde_json::{Map, Value};

use super::as_read::AsRead;
use super::{Api, Body, needed};
use crate::cloud::CloudError;
use crate::rest::body::{keep_others, replace_objects};
use crate::rest::collection::UpdateFormat;
use crate::rest::form::Encoding;
use crate::rest::operation::Template;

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

impl Api<'_> {
    pub(super) async fn update_value(&self, id: &str, mut body: Body) -> Result<(), CloudError> {
        let update = needed("update", self.collection.calls().update)?;
        let mut read = AsRead::new(self, id);
        self.complete(&mut read, update.encoding, &mut body.fields)
            .await?;
        if let Some(path) = update.defaults {
            self.put_defaults(path, id, &mut body.fields).await?;
        }
        let request = read.request(&update).await?;
        let request = self
            .collection
            .update_request(&update, request, body.fields);
        match self.call(request).await {
            Ok(_) => Ok(()),
            Err(error) => Err(read.judged(error.hiding(&body.secrets)).await),
        }
    }

    /// Replaces each null among `fields` with the default that the API shows at `path`.
    async fn put_defaults(
        &self,
        path: &'static str,
        id: &str,
        fields: &mut Value,
    ) -> Result<(), CloudError> {
        let fields = fields.as_object_mut().into_iter().flatten();
        let unset = Vec::from_iter(fields.filter(|(_, value)| value.is_null()));
        if unset.is_empty() {
            return Ok(());
        }
        let mut read = needed("read", self.collection.calls().read)?;
        read.path = Template::Whole(path);
        let reply = self.call(self.request(&read, Some(id))?.for_a_lookup());
        // Whatever the failure, it says nothing of the resource, and the update was not sent.
        let defaults = reply.await.and_then(|it| read.reply.unwrap(it.value()?));
        let unread = |error| CloudError::not_sent(format!("reading the defaults: {error}"));
        let defaults = self.collection.flattened(defaults.map_err(unread)?);
        for (name, value) in unset {
            let unknown = || CloudError::not_sent(format!("the API shows no default for {name:?}"));
            *value = defaults.get(name).ok_or_else(unknown)?.clone();
        }
        Ok(())
    }

    /// Adds to the changed `fields` what would be lost or refused without it.
    async fn complete(
        &self,
        read: &mut AsRead<'_>,
        encoding: Encoding,
        fields: &mut Value,
    ) -> Result<(), CloudError> {
        let Value::Object(fields) = fields else {
            return Ok(());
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
            return Ok(());
        }
        let current = read.resource().await?;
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
        for (field, place) in lacking {
            fields.extend(
                read.copy(place)
                    .await?
                    .map(|value| (field.to_owned(), value)),
            );
        }
        Ok(())
    }
}
