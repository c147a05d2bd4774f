//! Finds what a delete would take with it.

use std::collections::HashSet;

use serde_json::Value;

use super::Api;
use crate::cloud::{CloudError, Outcome};
use crate::field_path::FieldPath;
use crate::rest::children::Children;
use crate::rest::form::text;
use crate::rest::paging::{Page, Pager};
use crate::rest::pattern::{Pattern, fits_with, placeholder};

/// The most children of one sort that are named. They end up in a condition.
const NAMED: usize = 10;

/// How often a listing is tried again at once. A delete needs all of them to succeed in one pass,
/// which a shaky cloud would otherwise seldom allow.
const RETRIES: usize = 2;

/// The resource that is to be deleted.
struct Parent<'a> {
    id: &'a str,
    /// The children that are its object's own.
    own: &'a [String],
    /// Null if nothing needs them.
    fields: Value,
}

impl Api<'_> {
    /// The children that would be deleted along with the resource `id`, as `<sort> <ID>`, but for
    /// its object's `own`.
    ///
    /// A listing that the cloud lacks or forbids is passed over, or no delete could ever be sent.
    pub(crate) async fn children(
        &self,
        id: &str,
        own: &[String],
    ) -> Result<Vec<String>, CloudError> {
        let (fields, listings) = (self.collection.cascades_to, self.collection.children);
        let mut parent = Parent {
            id,
            own,
            fields: Value::Null,
        };
        if !fields.is_empty() || listings.iter().any(Children::needs_parent) {
            parent.fields = self.get_value(id).await?;
        }
        let mut found = Vec::new();
        for field in fields {
            found.extend(named(field, parent.children_in(field)));
        }
        for listing in listings {
            let noun = listing.noun;
            let mut listed = self.listed_children(listing, &parent).await;
            for _ in 0..RETRIES {
                if listed.as_ref().is_err_and(is_passing) {
                    listed = self.listed_children(listing, &parent).await;
                }
            }
            match listed {
                Ok(ids) => found.extend(named(noun, ids)),
                Err(error) if is_not_offered(&error) => {
                    tracing::info!("cannot check whether {id} has any {noun}: {error}");
                }
                Err(error) => {
                    return Err(
                        error.context(format!("checking that no {noun} would be deleted too"))
                    );
                }
            }
        }
        Ok(found)
    }

    /// Those on the first page that has any, which is enough to hold the delete back.
    async fn listed_children(
        &self,
        children: &Children,
        parent: &Parent<'_>,
    ) -> Result<Vec<String>, CloudError> {
        if !children.unless.is_empty() && parent.fits(children.unless, &parent.fields) {
            return Ok(Vec::new());
        }
        let list = &children.list;
        let path = self.path_of(list, Some(parent.id))?;
        let query = list.query.iter();
        let query: Vec<_> = query
            .map(|(name, value)| ((*name).to_owned(), parent.fill(value)))
            .collect();
        let paging = children.paging.unwrap_or(self.collection.paging);
        let mut pager = Pager::new(paging, self.session.conventions(), query.clone());
        let mut next = Some(query);
        let mut seen = HashSet::new();
        while let Some(query) = next {
            let mut request = list.bare(path.clone());
            request.query = query;
            let response = self.call(request).await?;
            let mut body = response.value()?;
            let items = list.reply.take_all(&mut body, children.id_field)?;
            let counted = items.iter().filter(|item| parent.counts(children, item));
            let ids = parent.others(counted.map(|item| id_of(item, children.id_field)));
            if !ids.is_empty() {
                return Ok(ids);
            }
            let known = seen.len();
            seen.extend(items.iter().map(Value::to_string));
            next = pager.next(&Page {
                response: &response,
                body: &body,
                items: &items,
                has_news: seen.len() > known,
            })?;
        }
        Ok(Vec::new())
    }
}

impl Parent<'_> {
    fn children_in(&self, field: &str) -> Vec<String> {
        let children = match &self.fields[field] {
            Value::Array(children) => children.as_slice(),
            child => std::slice::from_ref(child),
        };
        let present = children.iter().filter(|child| !text(child).is_empty());
        self.others(present.map(|child| id_of(child, "id")))
    }

    fn others(&self, ids: impl Iterator<Item = String>) -> Vec<String> {
        ids.filter(|id| !self.own.contains(id)).collect()
    }

    fn counts(&self, children: &Children, item: &Value) -> bool {
        let mut exceptions = children.except.iter();
        self.fits(children.only, item) && !exceptions.any(|pattern| self.fits(pattern, item))
    }

    fn fits(&self, pattern: Pattern, item: &Value) -> bool {
        fits_with(pattern, item, |name| self.field(name))
    }

    fn fill(&self, value: &str) -> String {
        placeholder(value).map_or_else(|| value.to_owned(), |name| self.field(name))
    }

    fn field(&self, name: &str) -> String {
        match name {
            "id" => self.id.to_owned(),
            _ => FieldPath::new(name)
                .get(&self.fields)
                .map(text)
                .unwrap_or_default(),
        }
    }
}

fn is_passing(error: &CloudError) -> bool {
    error.outcome() == Outcome::Unknown && error.retry_after().is_none()
}

/// A proxy's 404 says nothing about the service, and may be gone in a moment.
fn is_not_offered(error: &CloudError) -> bool {
    match error.status() {
        Some(403 | 405 | 406 | 501) => true,
        Some(404) => error.is_from_service(),
        _ => false,
    }
}

/// Never the whole child, which may hold a secret.
fn id_of(child: &Value, field: &str) -> String {
    let id = if child.is_object() {
        FieldPath::new(field).get(child)
    } else {
        Some(child)
    };
    let id = id.filter(|id| id.is_string() || id.is_number());
    id.map_or_else(|| format!("with no {field:?}"), text)
}

fn named(sort: &str, ids: Vec<String>) -> impl Iterator<Item = String> {
    let rest = (ids.len() > NAMED).then(|| "and others".to_owned());
    let first = ids.into_iter().take(NAMED);
    first.map(move |id| format!("{sort} {id}")).chain(rest)
}

#[cfg(test)]
mod tests;
