//! Reads a listing from every page, in whichever shape the collection has it.

use std::collections::HashSet;

use serde_json::Value;

use super::Api;
use crate::cloud::{CloudError, Method, Request};
use crate::rest::body::{take, wrap};
use crate::rest::paging::{Page, Pager};
use crate::rest::path::fill;
use crate::rest::{Collection, Search};

impl Api<'_> {
    pub(super) async fn search_values(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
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

    pub(super) async fn list_values(&self, search: &Search) -> Result<Vec<Value>, CloudError> {
        let path = fill(self.collection.list_path, self.parents, None)?;
        let mut query = search.parameters();
        for (name, value) in self.collection.list_query {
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
            let mut request = Request::new(Method::GET, &path);
            request.query = query;
            let response = self.call(request).await?;
            let mut body = response.value()?;
            let resources = self.take_resources(&mut body)?;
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

    /// A reply of another shape is an error. Read as an empty list, it would lead to a create.
    fn take_resources(&self, reply: &mut Value) -> Result<Vec<Value>, CloudError> {
        let Collection {
            list_key,
            list_item_envelope,
            id_field,
            ..
        } = *self.collection;
        let resource = |item| match item {
            Value::String(_) => Ok(wrap(Some(id_field), item)),
            Value::Number(_) if self.collection.read_listed => Ok(wrap(Some(id_field), item)),
            item => self.collection.resource_in(list_item_envelope, item),
        };
        let keyed = |(id, mut item): (String, Value)| {
            item[id_field] = id.into();
            item
        };
        match take(list_key, reply)? {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => items
                .into_iter()
                .filter(|item| !item.is_null())
                .map(resource)
                .collect(),
            Value::Object(by_id)
                if self.collection.list_by_id && by_id.values().all(Value::is_object) =>
            {
                Ok(by_id.into_iter().map(keyed).collect())
            }
            _ => Err(CloudError::unknown_outcome("the reply is not a list")),
        }
    }
}
