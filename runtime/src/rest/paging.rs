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
        /// The field. Dots lead into nested objects, and `[].id` is the `id` of the last item.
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

/// What shows whether a page is the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    /// A field that is false, 0, null or empty on the last page.
    More(&'static str),
    /// A field that has the number of pages.
    Pages(&'static str),
    /// A field that has the number of items.
    Total(&'static str),
    /// The most items that a page has.
    Size(usize),
}

/// The progress of one list through its pages.
pub(super) struct Pager {
    paging: Paging,
    end: Option<End>,
    /// The last page has said that another follows.
    is_promised: bool,
    conventions: Conventions,
    filters: Query,
    visited: HashSet<Query>,
    items: usize,
}

/// One reply to a list request.
pub(super) struct Page<'a> {
    pub response: &'a Response,
    pub body: &'a Value,
    pub items: &'a [Value],
    /// Whether it has an item that no earlier page had.
    pub has_news: bool,
}

impl Pager {
    pub(super) fn new(paging: Paging, conventions: Conventions, filters: Query) -> Self {
        let visited = HashSet::from([filters.clone()]);
        Self {
            paging,
            end: None,
            is_promised: false,
            conventions,
            filters,
            visited,
            items: 0,
        }
    }

    pub(super) fn ending(self, end: Option<End>) -> Self {
        Self { end, ..self }
    }

    /// Whether the page that was last asked for may lie past the end.
    pub(super) fn is_guessing(&self) -> bool {
        matches!(self.paging, Paging::Page { .. } | Paging::Offset(_)) && !self.is_promised
    }

    /// The query for the page after this one, or `None` if the list is complete.
    pub(super) fn next(&mut self, page: &Page<'_>) -> Result<Option<Query>, CloudError> {
        self.items += page.items.len();
        let has_more = self.has_more(page);
        self.is_promised = has_more == Some(true) && !matches!(self.end, Some(End::Size(_)));
        let asking = |parameter: &str, value: String| vec![(parameter.to_owned(), value)];
        let added = match self.paging {
            _ if has_more == Some(false) => None,
            Paging::None => None,
            Paging::Marker => next_link(page.body).map(query_of),
            Paging::LinkHeader => linked(page.response).map(query_of),
            Paging::NextLink(field) => text_at(FieldPath::new(field), page.body)
                .as_deref()
                .map(query_of),
            Paging::Cursor { parameter, field } => {
                let cursor = match field.strip_prefix("[].").zip(page.items.last()) {
                    Some((field, last)) => text_at(FieldPath::new(field), last),
                    None => text_at(FieldPath::new(field), page.body),
                };
                cursor.map(|cursor| asking(parameter, cursor))
            }
            // A server may take what we must not see out of a page that it has already cut.
            Paging::Page { parameter, first } => (page.has_news
                || (self.is_promised && page.items.is_empty()))
            .then(|| asking(parameter, (first + self.visited.len()).to_string())),
            Paging::Offset(parameter) => page
                .has_news
                .then(|| asking(parameter, self.items.to_string())),
        };
        let Some(added) = added else {
            if self.conventions.is_truncated(page.body) {
                return Err(incomplete("the server truncated it"));
            }
            if has_more == Some(true) {
                return Err(incomplete(
                    "it seems to have more, and shows no way there (see the setting api.paging)",
                ));
            }
            return Ok(None);
        };
        // A link only adds to our query. A page's own parameter replaces that of the first page.
        let own = match self.paging {
            Paging::Cursor { parameter, .. }
            | Paging::Page { parameter, .. }
            | Paging::Offset(parameter) => Some(parameter),
            _ => None,
        };
        let kept = self
            .filters
            .iter()
            .filter(|(name, _)| Some(name.as_str()) != own);
        let added = added
            .into_iter()
            .filter(|(name, _)| kept.clone().all(|(ours, _)| ours != name));
        let query: Query = kept.clone().cloned().chain(added).collect();

        if self.visited.len() >= MAX_PAGES {
            return Err(incomplete(&format!("it has more than {MAX_PAGES} pages")));
        }
        if !self.visited.insert(query.clone()) {
            return Err(incomplete("its next link leads back to an earlier page"));
        }
        Ok(Some(query))
    }

    /// Whether another page follows, if this one tells.
    fn has_more(&self, page: &Page<'_>) -> Option<bool> {
        let at = |field| FieldPath::new(field).get(page.body);
        let exceeds = |field, read: usize| Some(at(field)?.as_f64()? > read as f64);
        match self.end? {
            End::More(field) => Some(match at(field)? {
                Value::Null => false,
                Value::Bool(more) => *more,
                Value::Number(number) => number.as_f64() > Some(0.0),
                other => *other != "",
            }),
            End::Pages(field) => exceeds(field, self.visited.len()),
            End::Total(field) => exceeds(field, self.items),
            // A server may have another limit than its description says.
            End::Size(most) => (page.items.len() == most).then_some(true),
        }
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
