//! Finds the next page of a list.

use std::collections::HashSet;

use serde_json::Value;

use crate::cloud::CloudError;

/// The most pages that one list may have.
const MAX_PAGES: usize = 1000;

type Query = Vec<(String, String)>;

/// How a list leads to its next page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paging {
    /// The reply has a link to the next page: in `next`, in `links.next`, or with `rel: next` in
    /// `links` or `<key>_links`.
    ///
    /// Only the link's query is used, and only to add to ours. Some servers drop the filters from
    /// it, and behind a proxy its host is often wrong.
    Marker,
    /// The first reply has everything.
    None,
}

/// The progress of one list through its pages.
pub(super) struct Pager {
    paging: Paging,
    filters: Query,
    visited: HashSet<Query>,
}

impl Pager {
    pub(super) fn new(paging: Paging, filters: Query) -> Self {
        let visited = HashSet::from([filters.clone()]);
        Self {
            paging,
            filters,
            visited,
        }
    }

    /// The query for the page after `reply`, or `None` if the list is complete.
    pub(super) fn next(&mut self, reply: &Value) -> Result<Option<Query>, CloudError> {
        let link = match self.paging {
            Paging::Marker => next_link(reply),
            Paging::None => None,
        };
        let Some(link) = link else {
            return match reply.get("truncated") {
                Some(Value::Bool(true)) => Err(incomplete("the server truncated it")),
                _ => Ok(None),
            };
        };

        let linked = link.split_once('?').map_or("", |(_, query)| query);
        let added = url::form_urlencoded::parse(linked.as_bytes())
            .into_owned()
            .filter(|(name, _)| self.filters.iter().all(|(ours, _)| ours != name));
        let query: Query = self.filters.iter().cloned().chain(added).collect();

        if self.visited.len() >= MAX_PAGES {
            return Err(incomplete(&format!("it has more than {MAX_PAGES} pages")));
        }
        if !self.visited.insert(query.clone()) {
            return Err(incomplete("its next link leads back to an earlier page"));
        }
        Ok(Some(query))
    }
}

fn next_link(reply: &Value) -> Option<&str> {
    let mut links = reply
        .as_object()?
        .iter()
        .filter_map(|(key, value)| match value {
            Value::String(link) if key == "next" => Some(link.as_str()),
            Value::Object(links) if key == "links" => links.get("next")?.as_str(),
            Value::Array(links) if key == "links" || key.ends_with("_links") => {
                links.iter().find(|link| link["rel"] == "next")?["href"].as_str()
            }
            _ => None,
        });
    links.find(|link| !link.is_empty())
}

fn incomplete(reason: &str) -> CloudError {
    CloudError::unknown_outcome(format!("the list cannot be read to its end: {reason}"))
}
