//! Writes that hold values of the resource as it was just read, such as its version.

use serde_json::Value;

use super::Api;
use crate::cloud::{CloudError, Request};
use crate::field_path::FieldPath;
use crate::rest::form::text;
use crate::rest::operation::Operation;
use crate::rest::path::{fill_json, fill_text};

/// The resource that a write is for. It is read when a value of it is first needed.
pub(super) struct AsRead<'a> {
    api: &'a Api<'a>,
    id: &'a str,
    resource: Option<Value>,
    /// Where the read had a value that the write holds, and that value.
    copied: Vec<(&'static str, Value)>,
}

impl<'a> AsRead<'a> {
    pub(super) fn new(api: &'a Api<'a>, id: &'a str) -> Self {
        Self {
            api,
            id,
            resource: None,
            copied: Vec::new(),
        }
    }

    pub(super) async fn resource(&mut self) -> Result<&Value, CloudError> {
        let resource = match self.resource.take() {
            Some(resource) => resource,
            None => self.api.get_value(self.id).await?,
        };
        Ok(self.resource.insert(resource))
    }

    /// The value at `place`, for the write to hold.
    pub(super) async fn copy(&mut self, place: &'static str) -> Result<Option<Value>, CloudError> {
        let value = FieldPath::new(place).get(self.resource().await?);
        let value = value.filter(|it| !it.is_null()).cloned();
        self.copied
            .extend(value.clone().map(|value| (place, value)));
        Ok(value)
    }

    /// The request of `write`, without any fields. A `{.field}` that the resource lacks is left out.
    pub(super) async fn request(&mut self, write: &Operation) -> Result<Request, CloudError> {
        let mut request = write.bare(self.api.path_of(write, Some(self.id))?);
        request.query.clear();
        for &(name, template) in write.query {
            let value = match template
                .strip_prefix("{.")
                .and_then(|it| it.strip_suffix('}'))
            {
                Some(place) => self.copy(place).await?.as_ref().map(text),
                None => Some(fill_text(template, self.api.parents, Some(self.id))?),
            };
            request
                .query
                .extend(value.map(|value| (name.to_owned(), value)));
        }
        let body = write
            .body
            .map(|it| fill_json(it, self.api.parents, Some(self.id)));
        request.body = body.transpose()?;
        Ok(request.writing())
    }

    /// What the `error` of the write means. A conflict is terminal, unless it may be over a value
    /// that is no longer the latest.
    pub(super) async fn judged(self, error: CloudError) -> CloudError {
        let error = error.about(self.id);
        if self.copied.is_empty() || !matches!(error.status(), Some(409 | 412)) {
            return error;
        }
        let is_stale = |now: &Value| {
            self.copied
                .iter()
                .any(|(place, it)| FieldPath::new(place).get(now) != Some(it))
        };
        match self.api.get_value(self.id).await {
            Ok(now) if is_stale(&now) => {
                CloudError::not_sent(format!("the resource changed after it was read: {error}"))
            }
            Ok(_) => error,
            Err(unread) => unread,
        }
    }
}
