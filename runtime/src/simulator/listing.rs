//! Answers a list: filters it, and cuts it into pages.

use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use super::call::{Answer, Call, Reply};
use super::exchange::Exchange;
use super::fields;
use crate::field_path::FieldPath;
use crate::rest::form::text;
use crate::rest::paging::End;
use crate::rest::place::Holder;
use crate::rest::{Operation, Paging, Search, TagMatch};

/// The parameter in the simulator's own links, which holds the last ID of the page before.
const MARKER: &str = "marker";

const TAG_PARAMETERS: [(&str, TagMatch); 4] = [
    ("tags", TagMatch::All),
    ("tags-any", TagMatch::Any),
    ("not-tags", TagMatch::NotAll),
    ("not-tags-any", TagMatch::NotAny),
];

pub(super) fn list(it: &mut Exchange<'_>) -> Answer {
    let collection = &it.resource.collection;
    let rows = it.cloud.rows(&it.resource.table);
    let rows = rows.filter(|(key, row)| it.is_under_parents(key, row) && is_asked(it, &row.fields));
    let all = Vec::from_iter(rows.map(|(key, row)| (key.id.as_str(), &row.fields)));

    let paging = match collection.paging {
        // A bare list has no room for a link.
        Paging::Marker if it.operation.reply.outer == FieldPath::new("") => Paging::None,
        paging => paging,
    };
    let size = match (paging, collection.habits.paging_end) {
        (Paging::None, _) => all.len().max(1),
        (_, Some(End::Size(size))) => size.max(1),
        _ => it.cloud.page_size,
    };
    let rest = &all[start(paging, size, it.call, &all).min(all.len())..];
    let page = &rest[..size.min(rest.len())];
    let marker = page.last().filter(|_| rest.len() > size).map(|(id, _)| *id);

    let items = page.iter().map(|(_, fields)| it.show((*fields).clone()));
    let mut body = body(it.operation, collection.id_field, items.collect());
    let link = marker.map(|id| {
        let query = Serializer::new(String::new())
            .append_pair(MARKER, id)
            .finish();
        format!("{}?{query}", it.call.path)
    });
    let next = match paging {
        Paging::Marker => link.clone().map(|link| ("next", json!(link))),
        Paging::NextLink(field) => link.clone().map(|link| (field, json!(link))),
        Paging::Cursor { field, .. } if !field.starts_with("[].") => Some((field, json!(marker))),
        _ => None,
    };
    let end = match collection.habits.paging_end {
        Some(End::More(field)) => Some((field, json!(marker.is_some()))),
        Some(End::Pages(field)) => Some((field, json!(all.len().div_ceil(size)))),
        Some(End::Total(field)) => Some((field, json!(all.len()))),
        Some(End::Size(_)) | None => None,
    };
    for (field, value) in next.into_iter().chain(end) {
        if body.is_object() {
            fields::fill(&mut body, field, || value);
        }
    }
    Ok(match link.filter(|_| paging == Paging::LinkHeader) {
        Some(link) => Reply::ok(body).header("link", format!("<{link}>; rel=\"next\"")),
        None => Reply::ok(body),
    })
}

/// The reply to `list` that has `items`.
pub(super) fn body(list: Operation, id_field: &str, items: Vec<Value>) -> Value {
    let place = list.reply;
    if place.holder != Holder::ById {
        return place.wrap_all(items);
    }
    let keyed = |item: Value| (text(&item[id_field]), place.inner.wrap(item));
    place.outer.wrap(items.into_iter().map(keyed).collect())
}

/// Where in `all` the page that `call` asks for starts.
fn start(paging: Paging, size: usize, call: &Call, all: &[(&str, &Value)]) -> usize {
    let number = |parameter| call.parameter(parameter)?.parse::<usize>().ok();
    let after = |last: &str| all.partition_point(|(id, _)| *id <= last);
    let start = match paging {
        Paging::Page { parameter, first } => {
            number(parameter).map(|page| page.saturating_sub(first).saturating_mul(size))
        }
        Paging::Offset(parameter) => number(parameter),
        Paging::Cursor { parameter, field } => call.parameter(parameter).map(|last| {
            let field = field.strip_prefix("[].").map(FieldPath::new);
            let is_it = |fields| {
                field
                    .and_then(|it| it.get(fields))
                    .is_some_and(|it| text(it) == last)
            };
            let found = all.iter().position(|(_, fields)| is_it(fields));
            found.map_or_else(|| after(last), |index| index + 1)
        }),
        _ => call.parameter(MARKER).map(after),
    };
    start.unwrap_or_default()
}

/// Whether the query's filters let `fields` through. Like most servers, it ignores unknown ones.
fn is_asked(it: &Exchange<'_>, fields: &Value) -> bool {
    it.call.query.iter().all(|(parameter, wanted)| {
        if it.operation.query.contains(&(parameter, wanted)) {
            return true;
        }
        let Some((_, path)) = it.resource.filters.iter().find(|(own, _)| own == parameter) else {
            return true;
        };
        match TAG_PARAMETERS.iter().find(|(own, _)| own == parameter) {
            Some((_, mode)) => {
                let tags = Vec::from_iter(wanted.split(',').map(str::to_owned));
                Search::new().check_tags(*mode, &tags).matches(fields)
            }
            None => {
                let found = FieldPath::new(path).all(fields).into_iter();
                found.flat_map(fields::items).any(|it| text(it) == *wanted)
            }
        }
    })
}
