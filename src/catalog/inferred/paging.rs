//! Works out how a listing leads to its next page, from the names that APIs commonly use.

use super::{Draft, Topic};
use crate::naming;
use crate::stages::api::{Fields, Schema, Type};
use crate::stages::config::Paging;

const CURSORS: &[&str] = &[
    "continue",
    "cursor",
    "page_token",
    "next_token",
    "continuation_token",
    "marker",
    "after",
    "starting_after",
];
const NEXT_CURSORS: &[&str] = &[
    "next_cursor",
    "next_page_token",
    "next_token",
    "next_marker",
    "continuation_token",
    "end_cursor",
    "continue",
    "cursor",
    "after",
];
const NEXT_LINKS: &[&str] = &["next", "next_url", "next_link", "next_page_url", "odata_next_link"];
const PAGES: &[&str] = &["page", "page_number", "page_num", "page_no"];
const OFFSETS: &[&str] = &["offset", "skip"];
const SIZES: &[&str] = &["limit", "per_page", "page_size", "max_results", "top"];

impl Draft<'_> {
    pub(super) fn paging(&mut self) {
        self.settings.api.paging = Some(self.style());
    }

    fn style(&mut self) -> Paging {
        let clues = &self.resource.clues;
        let parameter = |names: &[&str]| {
            let found = clues
                .list_parameters
                .iter()
                .find(|(name, _)| names.contains(&naming::snake(name).as_str()));
            found.map(|(name, schema)| (name.clone(), schema))
        };
        let cursor = parameter(CURSORS).map(|(name, _)| name);
        // A number that selects by no field may well count pages.
        let is_idle = |(name, schema): &(&String, &Schema)| {
            schema.ty == Type::Integer && !self.resource.response.contains_key(*name)
        };
        let number = clues.list_parameters.iter().find(is_idle).map(|(name, _)| name.clone());
        let link = text_field(&clues.list_extras, NEXT_LINKS);
        if clues.link_header {
            Paging::LinkHeader
        } else if let Some((parameter, field)) =
            cursor.clone().zip(text_field(&clues.list_extras, NEXT_CURSORS))
        {
            Paging::Cursor { parameter, field }
        } else if let Some(field) = link {
            if cursor.is_some() {
                self.assume(
                    Topic::Paging,
                    format!("a listing's `{field}` is taken to be a link, and not a cursor"),
                );
            }
            Paging::NextLink { field }
        } else if let Some((parameter, schema)) = parameter(PAGES) {
            let stated = schema
                .default
                .as_ref()
                .and_then(|it| it.as_u64())
                .or_else(|| schema.limits.minimum.as_ref()?.as_u64());
            let is_said = schema.description.as_ref().is_some_and(|text| text.contains("1-based"));
            if stated.is_none() && !is_said {
                self.assume(
                    Topic::Paging,
                    format!("`{parameter}` is taken to count a listing's pages from 1"),
                );
            }
            Paging::Page { parameter, first: u8::from(stated != Some(0)) }
        } else if let Some((parameter, _)) = parameter(OFFSETS) {
            Paging::Offset { parameter }
        } else {
            if let Some(name) = cursor {
                self.ask(Topic::Paging, format!("a listing takes `{name}`, and the document does not show where a reply has its value"));
            } else if let Some(name) = parameter(SIZES).map(|(name, _)| name).or(number) {
                self.assume(Topic::Paging, format!("a listing takes `{name}` but no known page parameter, so it is taken to be whole unless it has a `Link` header"));
            }
            // This costs nothing where there is no such header, and documents seldom list headers.
            Paging::LinkHeader
        }
    }
}

/// The dotted path of a text that has the earliest of `names`, or of the `href` in such an object.
fn text_field(fields: &Fields, names: &[&str]) -> Option<String> {
    fn find(fields: &Fields, wanted: &str) -> Option<String> {
        let is_text = |schema: &Schema| schema.ty == Type::String;
        fields.iter().find_map(|(name, schema)| match &schema.ty {
            _ if is_text(schema) => (naming::snake(name) == wanted).then(|| name.clone()),
            Type::Object(inner)
                if naming::snake(name) == wanted && inner.get("href").is_some_and(is_text) =>
            {
                Some(format!("{name}.href"))
            }
            Type::Object(inner) => Some(format!("{name}.{}", find(inner, wanted)?)),
            _ => None,
        })
    }
    names.iter().find_map(|wanted| find(fields, wanted))
}
