//! Sends a create in the collection's form, and finds the new resource in the reply or by its job.

use serde_json::{Map, Value, json};

use super::reply::Mark;
use super::{Api, Body, needed};
use crate::cloud::{CloudError, Request, Response};
use crate::rest::job::Progress;
use crate::rest::operation::Operation;
use crate::rest::path::{fill, fill_json, id_in_segment};
use crate::rest::place::text_at;

impl Api<'_> {
    pub(super) async fn create_value(&self, body: Body) -> Result<Value, CloudError> {
        let create = needed("create", self.collection.calls().create)?;
        let chosen_id = self.collection.id_of(&body.fields);
        let request = self.create_request(&create, body.fields.clone())?;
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

        let reply = response.value();
        let mark = chosen_id
            .as_deref()
            .map_or(Mark::Sent(&body.fields), Mark::Id);
        let shown = reply
            .clone()
            .and_then(|it| self.resource_in(&create, it, mark));
        let reply = reply.unwrap_or_default();
        let resource = shown.as_ref().unwrap_or(&Value::Null);
        let secrets = self.collection.secrecy.revealed(resource, &reply);
        let shown = shown.map(|it| self.collection.flattened(it));
        let created = self.created(shown, &response, chosen_id).await?;
        Ok(secrets.put_into(created))
    }

    /// The resource that the `response` to a create has `shown`, or leads to.
    async fn created(
        &self,
        shown: Result<Value, CloudError>,
        response: &Response,
        chosen_id: Option<String>,
    ) -> Result<Value, CloudError> {
        let (has_read, singleton_id) =
            (self.collection.calls().read.is_some(), self.singleton_id()?);
        let shown_id = shown.as_ref().ok().and_then(|it| self.collection.id_of(it));
        let known_id = singleton_id.clone().or(chosen_id);
        let id = match (shown_id, known_id) {
            (_, Some(id)) if !has_read || singleton_id.is_some() => id,
            (Some(id), _) if self.collection.read_after_create => id,
            (Some(_), _) => return shown,
            (None, Some(id)) => id,
            (None, None) => match self.located(response) {
                Some(id) => id,
                None => self.id_of(shown.as_ref().map_err(Clone::clone)?)?,
            },
        };
        // The reply may have a secret that no read shows.
        match (self.read_new(&id).await?, shown) {
            (Value::Object(whole), Ok(Value::Object(mut summary))) => {
                summary.extend(whole);
                Ok(summary.into())
            }
            (whole, _) => Ok(whole),
        }
    }

    /// How far the job `id` of a create has come.
    pub(crate) async fn progress(&self, id: &str) -> Result<Progress, CloudError> {
        let Some(job) = self.collection.calls().create_job() else {
            return Ok(Progress::Forgotten);
        };
        let mut names = self.parents.clone();
        names.insert("job".to_owned(), id.to_owned());
        let path = fill(&job.poll.path.to_string(), &names, None)?;
        match self.call(job.poll.bare(path).for_a_lookup()).await {
            Err(error) if matches!(error.status(), Some(404 | 410)) => Ok(Progress::Forgotten),
            reply => job.progress(&job.poll.reply.unwrap(reply?.value()?)?),
        }
    }

    fn create_request(&self, create: &Operation, mut fields: Value) -> Result<Request, CloudError> {
        let id_field = self.collection.id_field;
        let id = self.collection.id_of(&fields);
        let mut take = |field: &str| fields.as_object_mut()?.remove_entry(field);
        if create.has_id() {
            if id.is_none() {
                let message = format!("the request has no {id_field:?} to create it under");
                return Err(CloudError::not_sent(message));
            }
            if !create.id_in_body {
                take(id_field);
            }
        }
        let beside = self.collection.beside_envelope.iter();
        let beside: Map<_, _> = beside.filter_map(|field| take(field)).collect();
        // A name that the create has in its address, and that is no parent's, moves there.
        let mut parents = self.parents.clone();
        if create.has("{name}") && !parents.contains_key("name") {
            let name = take("name").and_then(|(key, it)| Some((key, it.as_str()?.to_owned())));
            parents.extend(name);
        }
        let path = create.path.to_string();
        for (field, _) in path.split("{.").skip(1).filter_map(|it| it.split_once('}')) {
            let value = take(field).and_then(|(_, it)| Some(it.as_str()?.to_owned()));
            parents.extend(value.map(|value| (format!(".{field}"), value)));
        }
        let named = Api {
            parents: &parents,
            ..*self
        };

        let mut request = named.request(create, id.as_deref())?.writing();
        if create.body.is_some() || request.method.is_safe() {
            let body = create.body.map(|it| fill_json(it, &parents, id.as_deref()));
            request.body = body.transpose()?;
            return Ok(request);
        }
        let mut body = self.collection.body(create, fields);
        if let Value::Object(body) = &mut body {
            body.extend(beside);
        }
        request.body = Some(body).filter(|body| !create.has_id() || *body != json!({}));
        Ok(create.encoding.apply(request))
    }

    /// The resource exists by now, so a refused read must not pass for a refused create.
    async fn read_new(&self, id: &str) -> Result<Value, CloudError> {
        self.get_value(id).await.map_err(|error| {
            CloudError::unknown_outcome(error.to_string()).context("reading the new resource")
        })
    }

    /// The ID at the end of the `Location` of a reply that says a resource was created.
    fn located(&self, response: &Response) -> Option<String> {
        let location = response
            .header("location")
            .filter(|_| response.status == 201)?;
        let path = location.split('?').next()?.trim_end_matches('/');
        let read = self.collection.calls().read;
        let template = read.map(|read| read.path.to_string()).unwrap_or_default();
        let id = id_in_segment(&template, path.rsplit('/').next()?);
        let id = percent_encoding::percent_decode_str(id)
            .decode_utf8()
            .ok()?;
        Some(id.into_owned())
    }
}
