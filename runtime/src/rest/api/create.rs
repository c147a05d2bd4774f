//! Sends a create in the collection's form, and finds the new resource in the reply.

use serde_json::{Value, json};

use super::{Api, Body};
use crate::cloud::{CloudError, Method, Request, Response};
use crate::rest::Collection;
use crate::rest::body::{unwrap, wrap};

impl Api<'_> {
    pub(super) async fn create_value(&self, body: Body) -> Result<Value, CloudError> {
        let Collection {
            envelope, list_key, ..
        } = *self.collection;
        let (request, chosen_id) = self.create_request(body.fields)?;
        let response = self
            .call(request)
            .await
            .map_err(|error| error.hiding(&body.secrets))?;
        let is_blank = response.body.trim_ascii().is_empty();
        let mut created = match chosen_id.or_else(|| located(&response).filter(|_| is_blank)) {
            Some(id) if self.collection.read_by_list || is_blank => {
                return self.read_new(&id).await;
            }
            _ if self.collection.create_in_list => {
                let listed = unwrap(list_key, response.value()?)?;
                listed.get(0).cloned().unwrap_or_default()
            }
            _ => self.collection.resource_in(envelope, response.value()?)?,
        };
        let id = self.id_of(&created)?;
        if self.collection.read_after_create
            && let (Value::Object(whole), Value::Object(summary)) =
                (self.read_new(&id).await?, &mut created)
        {
            summary.extend(whole);
        }
        Ok(created)
    }

    /// The request, and the ID that it asks for.
    fn create_request(&self, mut fields: Value) -> Result<(Request, Option<String>), CloudError> {
        let Collection {
            list_key, id_field, ..
        } = *self.collection;
        let id = self.collection.id_of(&fields);
        if !self.collection.create_by_put {
            let mut beside = serde_json::Map::new();
            for field in self.collection.beside_envelope {
                beside.extend(
                    fields
                        .as_object_mut()
                        .and_then(|all| all.remove_entry(*field)),
                );
            }
            let mut body = match self.collection.create_in_list {
                true => wrap(list_key, json!([fields])),
                false => self.collection.request_body(fields),
            };
            beside
                .into_iter()
                .for_each(|(field, value)| body[field] = value);
            return Ok((
                Request::new(Method::POST, self.collection_path()?).body(body),
                id,
            ));
        }
        let missing = || {
            CloudError::not_sent(format!(
                "the request has no {id_field:?} to create it under"
            ))
        };
        let mut request = Request::new(
            Method::PUT,
            self.item_path(id.as_ref().ok_or_else(missing)?)?,
        );
        if let Some(fields) = fields.as_object_mut() {
            fields.remove(id_field);
        }
        request.body = Some(self.collection.request_body(fields)).filter(|body| *body != json!({}));
        Ok((request, id))
    }

    /// The resource exists by now, so a refused read must not pass for a refused create.
    async fn read_new(&self, id: &str) -> Result<Value, CloudError> {
        self.get_value(id).await.map_err(|error| {
            CloudError::unknown_outcome(error.to_string()).context("reading the new resource")
        })
    }
}

/// The ID at the end of the `Location` of a reply that says a resource was created.
fn located(response: &Response) -> Option<String> {
    let location = response
        .header("location")
        .filter(|_| response.status == 201)?;
    let segment = location
        .split('?')
        .next()?
        .trim_end_matches('/')
        .rsplit('/')
        .next()?;
    Some(
        percent_encoding::percent_decode_str(segment)
            .decode_utf8()
            .ok()?
            .into_owned(),
    )
}
