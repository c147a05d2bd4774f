//! Reads a listing from every page, in whichever shape the collection has it.

use std::collections::HashSet;

use serde_json::Value;

use super::{Api, needed};
use crate::cloud::CloudError;
use crate::field_path::FieldPath;
use crate::likeness::is_empty;
use crate::rest::collection::Collection;
use crate::rest::operation::Operation;
use crate::rest::paging::{Page, Pager};
use crate::rest::place::text_at;
use crate::rest::search::Search;

impl Api<'_> {
    /// Whether the API has a way to find all that matches `search`.
    pub(crate) fn can_search(&self, search: &Search) -> bool {
        let calls = self.collection.calls();
        calls.list.is_some()
            || calls.singleton().is_some()
            || search.looks_at(self.collection.id_field)
    }

    pub(super) async fn search_values(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
        if let Some(id) = search.sought().filter(|_| search.is_empty()) {
            return self.list_candidates(id).await;
        }
        if self.collection.calls().list.is_none() {
            return self.search_by_read(search).await;
        }
        if !self.collection.read_listed {
            return self.list_values(search).await;
        }
        let mut found = Vec::new();
        for summary in self.list_values(&Search::new()).await? {
            let id = self.id_of(&summary)?;
            match self.get_value(&id).await {
                Err(error) if error.status() == Some(404) && self.lacks(&id).await? => {}
                read => found.extend(Some(read?).filter(|resource| search.matches(resource))),
            }
        }
        Ok(found)
    }

    /// The listed resources that may be the one with `id`. A kind's own code is spared the work
    /// on all others. It may have joined the API's ID with more, so a part of `id` is enough.
    async fn list_candidates(&self, id: &str) -> Result<Vec<Value>, CloudError> {
        let mut candidates = Vec::new();
        // No filter: a server may answer one that it does not know with an empty list.
        for resource in self.list_values(&Search::new()).await? {
            if id.contains(&self.id_of(&resource)?) {
                candidates.push(resource);
            }
        }
        Ok(candidates)
    }

    pub(super) async fn list_values(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
        let list = needed("list", self.collection.calls().list)?;
        let first = self.request(&list, None)?.for_a_lookup();
        let mut query = search.parameters();
        for (name, value) in &first.query {
            if query.iter().all(|(asked, _)| asked != name) {
                query.push((name.clone(), value.clone()));
            }
        }
        let Collection { paging, habits, .. } = self.collection;
        let conventions = self.session.conventions();
        let mut pager = Pager::new(*paging, conventions, query.clone()).ending(habits.paging_end);
        let (mut next, mut before) = (Some(query), None);
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        let mut found = Vec::new();
        while let Some(query) = next {
            let mut request = first.clone();
            request.query = query;
            let response = match (self.call(request.clone()).await, before.replace(request)) {
                (Ok(response), _) => response,
                (Err(error), None) if list.finds_nothing(&error) => break,
                (Err(error), Some(before)) if pager.is_guessing() && is_the_apis_404(&error) => {
                    // It is about the page, and not the path or a parent, if the last one is still there.
                    self.call(before).await?;
                    break;
                }
                (Err(error), _) => return Err(error),
            };
            let mut body = response.value()?;
            let resources = self.take_resources(&list, &mut body)?;
            let known = seen.len();
            seen.extend(resources.iter().filter_map(|it| self.collection.id_of(it)));
            next = pager.next(&Page {
                response: &response,
                body: &body,
                items: &resources,
                has_news: seen.len() > known,
            })?;
            // Pages overlap when the collection changes while it is read.
            found.extend(resources.into_iter().filter(|it| {
                search.matches(it) && self.collection.id_of(it).is_none_or(|id| taken.insert(id))
            }));
        }
        Ok(found)
    }

    /// Without a list, only a search that knows the ID has an answer.
    async fn search_by_read(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
        let field = self.collection.id_field;
        let asked = || text_at(FieldPath::new(""), search.wanted_in(field)?);
        let id = self.singleton_id()?.or_else(asked).ok_or_else(|| {
            let message = format!("the API has no list, so a search has to give the {field:?}");
            CloudError::not_sent(message)
        })?;
        let found = self.find(&id).await?;
        Ok(Vec::from_iter(found.filter(|found| search.matches(found))))
    }

    fn take_resources(&self, list: &Operation, body: &mut Value) -> Result<Vec<Value>, CloudError> {
        let id_field = self.collection.id_field;
        let resource = |item| match item {
            Value::String(_) => FieldPath::new(id_field).wrap(item),
            Value::Number(_) if self.collection.read_listed => FieldPath::new(id_field).wrap(item),
            item => self.collection.flattened(item),
        };
        if self.collection.habits.list_key_optional
            && list.reply.outer.get(body).is_none()
            && is_empty_listing(body)
        {
            return Ok(Vec::new());
        }
        let items = list.reply.take_all(body, id_field)?;
        Ok(items.into_iter().map(resource).collect())
    }
}

/// Whether `body` is an object with neither an error nor items under another key.
fn is_empty_listing(body: &Value) -> bool {
    let is_harmless = |(key, value): (&String, &Value)| match value {
        _ if ["error", "errors"].contains(&key.as_str()) => is_empty(value),
        Value::Array(items) => items.is_empty() || key.ends_with("links"),
        Value::Object(_) => is_empty_listing(value),
        _ => true,
    };
    body.as_object()
        .is_some_and(|fields| fields.iter().all(is_harmless))
}

fn is_the_apis_404(error: &CloudError) -> bool {
    error.status() == Some(404) && error.is_from_service()
}
