//! Reads a listing from every page, in whichever shape the collection has it.

use std::collections::HashSet;

use serde_json::Value;

use super::{Api, needed};
use crate::cloud::CloudError;
use crate::field_path::FieldPath;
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
        let path = self.path_of(&list, None)?;
        let mut query = search.parameters();
        for (name, value) in list.query {
            if query.iter().all(|(asked, _)| asked != name) {
                query.push(((*name).to_owned(), (*value).to_owned()));
            }
        }
        let mut pager = Pager::new(
            self.collection.paging,
            self.session.conventions(),
            query.clone(),
        );
        let mut next = Some(query);
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        let mut found = Vec::new();
        while let Some(query) = next {
            let mut request = list.bare(path.clone());
            request.query = query;
            let response = self.call(request).await?;
            let mut body = response.value()?;
            let resources = self.take_resources(&list, &mut body)?;
            let (items, known) = (resources.len(), seen.len());
            for resource in resources {
                let id = self.collection.id_of(&resource);
                seen.extend(id.clone());
                // Pages overlap when the collection changes while it is read.
                if search.matches(&resource) && id.is_none_or(|id| taken.insert(id)) {
                    found.push(resource);
                }
            }
            next = pager.next(&Page {
                response: &response,
                body: &body,
                items,
                has_news: seen.len() > known,
            })?;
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
        let items = list.reply.take_all(body, id_field)?;
        Ok(items.into_iter().map(resource).collect())
    }
}
