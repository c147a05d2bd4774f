//! Finds the next page of a list.

use std::collections::HashSet;

use serde_json::Value;

use super::place::text_at;
use crate::cloud::{CloudError, Conventions, Response};
use crate::field_path::FieldPath;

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
    /// The reply has a `Link` header with `rel="next"`, if there is more. As with any link, only
    /// its query is used.
    LinkHeader,
    /// The reply has a link to the next page in this field. Dots lead into nested objects.
    NextLink(&'static str),
    /// A field of the reply has what to send in a parameter to get the next page.
    Cursor {
        /// The query parameter.
        parameter: &'static str,
        /// The field. Dots lead into nested objects.
        field: &'static str,
    },
    /// Pages have numbers, and are read until one brings nothing new.
    Page {
        /// The query parameter.
        parameter: &'static str,
        /// The first page's number.
        first: usize,
    },
    /// This parameter says how many items to skip. Pages are read until one brings nothing new.
    Offset(&'static str),
}

/// The progress of one list through its pages.
pub(super) struct Pager {
    paging: Paging,
    conventions: Conventions,
    filters: Query,
    visited: HashSet<Query>,
    items: usize,
}

/// One reply to a list request.
pub(super) struct Page<'a> {
    pub response: &'a Response,
    pub body: &'a Value,
    /// How many items it has, and whether no earlier page had one of them.
    pub items: usize,
    pub has_news: bool,
}

impl Pager {
    pub(super) fn new(paging: Paging, conventions: Conventions, filters: Query) -> Self {
        let visited = HashSet::from([filters.clone()]);
        Self {
            paging,
            conventions,
            filters,
            visited,
            items: 0,
        }
    }

    /// The query for the page after this one, or `None` if the list is complete.
    pub(super) fn next(&mut self, page: &Page<'_>) -> Result<Option<Query>, CloudError> {
        self.items += page.items;
        let asking = |parameter: &str, value: String| vec![(parameter.to_owned(), value)];
        let added = match self.paging {
            Paging::None => None,
            Paging::Marker => next_link(page.body).map(query_of),
            Paging::LinkHeader => linked(page.response).map(query_of),
            Paging::NextLink(field) => text_at(FieldPath::new(field), page.body)
                .as_deref()
                .map(query_of),
            Paging::Cursor { parameter, field } => {
                text_at(FieldPath::new(field), page.body).map(|cursor| asking(parameter, cursor))
            }
            Paging::Page { parameter, first } => page
                .has_news
                .then(|| asking(parameter, (first + self.visited.len()).to_string())),
            Paging::Offset(parameter) => page
                .has_news
                .then(|| asking(parameter, self.items.to_string())),
        };
        let Some(added) = added else {
            if self.conventions.is_truncated(page.body) {
                return Err(incomplete("the server truncated it"));
            }
            return Ok(None);
        };
        let added = added
            .into_iter()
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

fn query_of(link: &str) -> Query {
    let query = link.split_once('?').map_or("", |(_, query)| query);
    url::form_urlencoded::parse(query.as_bytes())
        .into_owned()
        .collect()
}

/// The target of the `Link` whose relation is `next`.
fn linked(response: &Response) -> Option<&str> {
    let headers = response
        .headers
        .get_all("link")
        .iter()
        .filter_map(|value| value.to_str().ok());
    let mut links =
        headers.flat_map(|header| header.split('<').filter_map(|link| link.split_once('>')));
    let is_next = |parameter: &str| {
        parameter.split_once('=').is_some_and(|(name, relations)| {
            name.trim() == "rel"
                && relations
                    .split(['"', ' ', ','])
                    .any(|it| it.eq_ignore_ascii_case("next"))
        })
    };
    links
        .find(|(_, parameters)| parameters.split(';').any(is_next))
        .map(|(target, _)| target)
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
