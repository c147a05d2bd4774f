//! Sends a create in the collection's form, and finds the new resource in the reply or by its job.

use serde_json::{Map, Value, json};

use super::{Api, Body, needed};
use crate::cloud::{CloudError, Request, Response};
use crate::rest::job::Progress;
use crate::rest::operation::Operation;
use crate::rest::path::fill;
use crate::rest::place::text_at;

impl Api<'_> {
    pub(super) async fn create_value(&self, body: Body) -> Result<Value, CloudError> {
        let create = needed("create", self.collection.calls().create)?;
        let chosen_id = self.collection.id_of(&body.fields);
        let request = self.create_request(&create, body.fields)?;
        let response = self
            .call(request)
            .await
            .map_err(|error| error.hiding(&body.secrets))?;
        if let Some(job) = create.job {
            return Err(match text_at(job.id, &response.value()?) {
                Some(id) => CloudError::accepted_as_job(id),
                None => {
                    CloudError::unknown_outcome(format!("the reply has no job in \"{}\"", job.id))
                }
            });
        }

        let reply = response.value().unwrap_or_default();
        let resource = create.reply.unwrap(reply.clone()).unwrap_or_default();
        let secrets = self.collection.secrecy.revealed(&resource, &reply);
        let created = self.created(&create, &response, chosen_id).await?;
        Ok(secrets.put_into(created))
    }

    /// The resource that the `response` to a create holds, or leads to.
    async fn created(
        &self,
        create: &Operation,
        response: &Response,
        chosen_id: Option<String>,
    ) -> Result<Value, CloudError> {
        let is_blank = response.body.trim_ascii().is_empty();
        let known_id = self.singleton_id()?.or(chosen_id);
        if let Some(id) = known_id.or_else(|| located(response).filter(|_| is_blank))
            && (is_blank || self.collection.calls().read.is_none())
        {
            return self.read_new(&id).await;
        }
        let mut created = self.resource_in(create, response)?;
        if self.collection.read_after_create
            && let (Value::Object(whole), Value::Object(summary)) =
                (self.read_new(&self.id_of(&created)?).await?, &mut created)
        {
            summary.extend(whole);
        }
        Ok(created)
    }

    /// How far the job `id` of a create has come.
    pub(crate) async fn progress(&self, id: &str) -> Result<Progress, CloudError> {
        let Some(job) = self.collection.calls().create_job() else {
            return Ok(Progress::Forgotten);
        };
        let mut names = self.parents.clone();
        names.insert("job".to_owned(), id.to_owned());
        let path = fill(&job.poll.path.to_string(), &names, None)?;
        match self.call(job.poll.bare(path)).await {
            Err(error) if matches!(error.status(), Some(404 | 410)) => Ok(Progress::Forgotten),
            reply => job.progress(&job.poll.reply.unwrap(reply?.value()?)?),
        }
    }

    fn create_request(&self, create: &Operation, mut fields: Value) -> Result<Request, CloudError> {
        let id_field = self.collection.id_field;
        let id = self.collection.id_of(&fields);
        let mut take = |field: &str| fields.as_object_mut()?.remove_entry(field);
        if create.path.has_id() {
            if id.is_none() {
                let message = format!("the request has no {id_field:?} to create it under");
                return Err(CloudError::not_sent(message));
            }
            take(id_field);
        }
        let beside = self.collection.beside_envelope.iter();
        let beside: Map<_, _> = beside.filter_map(|field| take(field)).collect();

        let path = self.path_of(create, id.as_deref())?;
        let mut request = self.collection.request(create, path, fields);
        if let Some(Value::Object(body)) = &mut request.body {
            body.extend(beside);
        }
        if create.path.has_id() {
            request.body.take_if(|body| *body == json!({}));
        }
        Ok(request)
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
