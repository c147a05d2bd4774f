//! Works out how a listing leads to its next page, from the names that APIs commonly use.

use super::{Draft, Topic};
use crate::naming;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::{Paging, PagingEnd, Role, Stated};

const CURSORS: &[&str] = &[
    "continue",
    "cursor",
    "page_token",
    "next_page_token",
    "next_token",
    "pagination_token",
    "continuation_token",
    "page_cursor",
    "start_cursor",
    "page_after",
    "marker",
    "after",
    "starting_after",
];
/// Those whose value is the ID of the last item that has been read.
const LAST_IDS: &[&str] = &["starting_after", "start_after", "after_id", "since_id"];
const NEXT_CURSORS: &[&str] = &[
    "next_cursor",
    "next_page_token",
    "next_token",
    "next_marker",
    "pagination_token",
    "continuation_token",
    "end_cursor",
    "continue",
    "cursor",
    "after",
];
const NEXT_LINKS: &[&str] = &[
    "next",
    "next_url",
    "next_uri",
    "next_link",
    "next_href",
    "next_page_url",
    "next_page_uri",
    "next_page_link",
    "odata_next_link",
];
const PAGES: &[&str] =
    &["page", "page_number", "page_num", "page_no", "page_index", "current_page"];
const OFFSETS: &[&str] = &["offset", "skip", "start_at", "first_result", "page_offset"];
const SIZES: &[&str] =
    &["limit", "per_page", "page_size", "page_limit", "max_results", "max_items", "max", "top"];
const MORE_FLAGS: &[&str] = &["has_more", "has_next", "has_next_page", "is_truncated", "more"];
const NEXT_NUMBERS: &[&str] = &["next_page", "next"];
const PAGE_COUNTS: &[&str] = &["total_pages", "page_count", "num_pages"];
const TOTALS: &[&str] = &["total_count", "total_entries", "total_items", "total_results", "total"];

impl Draft<'_> {
    pub(super) fn paging(&mut self) {
        if self.settings.operations.get(Role::List) == Some(&Stated::Absent) {
            return;
        }
        let listing = Listing::of(self);
        let (paging, end, doubt) = match listing.style() {
            Some((paging, doubt)) => (paging.clone(), listing.end(&paging), doubt),
            // This costs nothing where there is no such header, and documents seldom list headers.
            None => (Paging::LinkHeader, listing.sign_of_a_cut(), listing.doubt()),
        };
        (self.settings.api.paging, self.settings.api.paging_end) = (Some(paging), end);
        doubt.into_iter().for_each(|text| self.assume(Topic::Paging, text));
    }
}

/// The most items that a page is asked to have, where a listing must be told.
const PAGE_SIZE: u64 = 100;

/// The value for the first page, if this is a parameter for paging by numbers.
pub(super) fn first_value(name: &str, parameter: &Schema) -> Option<String> {
    let (name, limits) = (naming::snake(name), &parameter.limits);
    let limit = |number: &Option<serde_json::Number>| number.as_ref()?.as_u64();
    let value = match name.as_str() {
        _ if !is_number(parameter) => return None,
        name if OFFSETS.contains(&name) => 0,
        name if PAGES.contains(&name) => limit(&limits.minimum).unwrap_or(1),
        name if SIZES.contains(&name) || name == "count" => {
            limit(&limits.maximum).map_or(PAGE_SIZE, |most| most.min(PAGE_SIZE))
        }
        _ => return None,
    };
    Some(value.to_string())
}

/// What a document says of a listing.
struct Listing {
    /// With each key of an object as a parameter of its own: `page[number]`.
    parameters: Fields,
    /// What its reply has beside the items.
    extras: Fields,
    has_link_header: bool,
    id_field: Option<String>,
}

impl Listing {
    fn of(draft: &Draft<'_>) -> Self {
        let (resource, clues) = (&*draft.resource, &draft.resource.clues);
        let spread = |(name, schema): (&String, &Schema)| match &schema.ty {
            Type::Object(keys) => {
                keys.iter().map(|(key, it)| (format!("{name}[{key}]"), it.clone())).collect()
            }
            _ => vec![(name.clone(), schema.clone())],
        };
        // One that is named after a field selects by it, unless that name is a usual one for paging.
        let is_usual =
            |name: &str| [CURSORS, PAGES, OFFSETS, SIZES].iter().any(|it| it.contains(&name));
        let may_page =
            |name: &String| !resource.response.contains_key(name) || is_usual(&naming::snake(name));
        let own = clues.list_parameters.iter().filter(|(name, _)| may_page(name));
        Self {
            parameters: own.flat_map(spread).collect(),
            extras: clues.list_extras.clone(),
            has_link_header: clues.link_header,
            id_field: resource.id_field.clone(),
        }
    }

    /// The way to the next page, if the document shows one, and what that takes for granted.
    fn style(&self) -> Option<(Paging, Option<String>)> {
        if self.has_link_header {
            return Some((Paging::LinkHeader, None));
        }
        let cursor = self.parameter(CURSORS).map(|(name, _)| name.clone());
        if let Some((parameter, field)) = cursor.clone().zip(self.field(NEXT_CURSORS, is_text)) {
            return Some((Paging::Cursor { parameter, field }, None));
        }
        if let Some(field) = self.field(NEXT_LINKS, is_text) {
            let is_doubtful = cursor.is_some() && naming::snake(&field).ends_with("next");
            let doubt = format!("a listing's `{field}` is taken to be a link, and not a cursor");
            return Some((Paging::NextLink { field }, is_doubtful.then_some(doubt)));
        }
        self.by_last_id().or_else(|| self.by_number()).or_else(|| self.by_offset())
    }

    /// A plain `after` may take any token, unless a flag is all that the reply has to go on.
    fn by_last_id(&self) -> Option<(Paging, Option<String>)> {
        let flagged = || self.field(MORE_FLAGS, is_flag).and(self.parameter(&["after", "marker"]));
        let (parameter, id) =
            (self.parameter(LAST_IDS).or_else(flagged)?.0, self.id_field.as_ref()?);
        let doubt =
            format!("a listing's `{parameter}` is taken to be the `{id}` of the last item so far");
        Some((
            Paging::Cursor { parameter: parameter.clone(), field: format!("[].{id}") },
            Some(doubt),
        ))
    }

    fn by_number(&self) -> Option<(Paging, Option<String>)> {
        let (parameter, schema) = self.parameter(PAGES)?;
        let default = schema.default.as_ref().and_then(|it| it.as_u64());
        let said =
            [("1-based", 1), ("0-based", 0), ("zero-based", 0)].into_iter().find(|(words, _)| {
                schema.description.as_ref().is_some_and(|text| text.to_lowercase().contains(words))
            });
        let least = || schema.limits.minimum.as_ref()?.as_u64();
        let first = default.or_else(least).or(said.map(|(_, first)| first));
        let doubt = format!("`{parameter}` is taken to count a listing's pages from 1");
        let paging =
            Paging::Page { parameter: parameter.clone(), first: u8::from(first != Some(0)) };
        Some((paging, first.is_none().then_some(doubt)))
    }

    /// `first` and `start` mean other things too, unless they are numbers with a size beside them.
    fn by_offset(&self) -> Option<(Paging, Option<String>)> {
        let paired = || self.parameter(SIZES).and(self.parameter(&["first", "start"]));
        let number = || paired().filter(|(_, schema)| is_number(schema));
        let (parameter, schema) = self.parameter(OFFSETS).or_else(number)?;
        // One that a reply hands out as text is a token.
        match self.field(&["next_offset", "offset"], is_text).filter(|_| is_text(schema)) {
            Some(field) => Some((Paging::Cursor { parameter: parameter.clone(), field }, None)),
            None => Some((Paging::Offset { parameter: parameter.clone() }, None)),
        }
    }

    /// What says that a page is the last. A link says so by being absent.
    fn end(&self, paging: &Paging) -> Option<PagingEnd> {
        let flag = self.field(MORE_FLAGS, is_flag).map(PagingEnd::More);
        match paging {
            Paging::Page { first, .. } => {
                let last = || self.field(&["last_page"], is_number).filter(|_| *first == 1);
                let pages =
                    || self.field(PAGE_COUNTS, is_number).or_else(last).map(PagingEnd::Pages);
                flag.or_else(|| self.field(NEXT_NUMBERS, is_number).map(PagingEnd::More))
                    .or_else(pages)
            }
            Paging::Cursor { .. } | Paging::Offset { .. } => flag,
            _ => None,
        }
    }

    /// Where no way to a next page is known, what shows that a listing is not whole.
    fn sign_of_a_cut(&self) -> Option<PagingEnd> {
        let size = || {
            let usual = self.parameter(SIZES)?.1.default.as_ref()?.as_u64()?;
            u32::try_from(usual).ok()?.try_into().ok().map(PagingEnd::Size)
        };
        // With a cursor, a full page that has no link after it is most likely just the last.
        let size = || size().filter(|_| self.parameter(CURSORS).is_none());
        let total = || self.field(TOTALS, is_number).map(PagingEnd::Total);
        self.field(MORE_FLAGS, is_flag).map(PagingEnd::More).or_else(total).or_else(size)
    }

    /// What it takes for granted to rely on a header that the document does not list.
    fn doubt(&self) -> Option<String> {
        if let Some((name, _)) = self.parameter(CURSORS) {
            return Some(format!(
                "a listing takes `{name}`, and the document does not show where a reply has its value, so that is taken to be a `Link` header"
            ));
        }
        let number = || self.parameters.iter().find(|(_, schema)| schema.ty == Type::Integer);
        let name = match (self.parameter(SIZES).or_else(number), self.sign_of_a_cut()) {
            (_, Some(_)) => return Some("the document shows no way to a listing's next page, so without a `Link` header a listing that seems to have more is an error".to_owned()),
            (parameter, None) => parameter?.0,
        };
        Some(format!(
            "a listing takes `{name}` but no known page parameter, so it is taken to be whole unless it has a `Link` header"
        ))
    }

    /// The parameter that has the earliest of `names`.
    fn parameter(&self, names: &[&str]) -> Option<(&String, &Schema)> {
        names
            .iter()
            .find_map(|wanted| self.parameters.iter().find(|it| naming::snake(it.0) == *wanted))
    }

    /// The dotted path of a field that `fits` and has the earliest of `names`, or of the `href` in
    /// such an object.
    fn field(&self, names: &[&str], fits: fn(&Schema) -> bool) -> Option<String> {
        fn find(fields: &Fields, wanted: &str, fits: fn(&Schema) -> bool) -> Option<String> {
            fields.iter().find_map(|(name, schema)| {
                match (&schema.ty, naming::snake(name) == wanted) {
                    (Type::Object(inner), true) if inner.get("href").is_some_and(fits) => {
                        Some(format!("{name}.href"))
                    }
                    (Type::Object(inner), _) => {
                        Some(format!("{name}.{}", find(inner, wanted, fits)?))
                    }
                    (_, is_it) => (is_it && fits(schema)).then(|| name.clone()),
                }
            })
        }
        names.iter().find_map(|wanted| find(&self.extras, wanted, fits))
    }
}

fn is_text(schema: &Schema) -> bool {
    schema.ty == Type::String
}

fn is_number(schema: &Schema) -> bool {
    matches!(schema.ty, Type::Integer | Type::Number)
}

fn is_flag(schema: &Schema) -> bool {
    schema.ty == Type::Boolean
}
