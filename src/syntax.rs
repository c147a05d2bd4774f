//! Parses a crate's files, so that a broken template or merge is found here and not by their readers.

use std::collections::HashSet;
use std::ops::Range;

use serde_saphyr::granit_parser::{Event, Marker, Parser};

use crate::problem::{Place, Problem};

/// Files here are YAML only once Helm has rendered them.
const HELM_TEMPLATES: &str = "chart/templates/";

/// What a parser objects to, and where.
type Fault = (String, Range<usize>);

/// Checks `text` as the language that `path` ends in. `template` is what made it.
pub fn check(path: &str, text: &str, template: &str) -> Result<(), Problem> {
    parse(path, text).map_err(|(language, (why, span))| Problem {
        place: Place::Text { name: format!("{path} (as rendered)"), text: text.to_owned(), span },
        message: format!("the template `{template}` gives invalid {language}: {why}"),
        help: None,
    })
}

/// Whether `text` passes that check.
pub fn is_sound(path: &str, text: &str) -> bool {
    parse(path, text).is_ok()
}

fn parse(path: &str, text: &str) -> Result<(), (&'static str, Fault)> {
    let (language, parsed) = match path.rsplit_once('.') {
        Some((_, "rs")) => ("Rust", rust(text)),
        Some((_, "yaml" | "yml")) if !path.starts_with(HELM_TEMPLATES) => ("YAML", yaml(text)),
        Some((_, "toml")) => ("TOML", toml(text)),
        _ => return Ok(()),
    };
    parsed.map_err(|fault| (language, fault))
}

fn rust(text: &str) -> Result<(), Fault> {
    syn::parse_file(text).map(drop).map_err(|error| {
        let span = error.span().byte_range();
        // Running out of input has no span.
        let last = text.trim_end().len();
        (error.to_string(), if span == (0..0) { last..last } else { span })
    })
}

fn toml(text: &str) -> Result<(), Fault> {
    toml::de::DeTable::parse(text)
        .map(drop)
        .map_err(|error| (error.message().to_owned(), error.span().unwrap_or_default()))
}

/// A mapping that is being read.
#[derive(Default)]
struct Mapping {
    keys: HashSet<String>,
    at_value: bool,
}

fn yaml(text: &str) -> Result<(), Fault> {
    let at = |marker: &Marker| {
        let start = text.char_indices().nth(marker.index()).map_or(text.len(), |(at, _)| at);
        start..start
    };
    // A list is `None`.
    let mut open: Vec<Option<Mapping>> = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| (error.info().to_string(), at(error.marker())))?;
        if event.is_node()
            && let Some(Some(mapping)) = open.last_mut()
        {
            if !mapping.at_value
                && let Some((key, _)) = event.scalar()
                && !mapping.keys.insert(key.to_owned())
            {
                return Err((format!("the key `{key}` is repeated"), at(&span.start)));
            }
            mapping.at_value = !mapping.at_value;
        }
        match event {
            Event::MappingStart { .. } => open.push(Some(Mapping::default())),
            Event::SequenceStart { .. } => open.push(None),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => _ = open.pop(),
            _ => {}
        }
    }
    Ok(())
}
