//! The filters that templates have beside Tera's own.

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::{cargo_lock, yaml};
use crate::markdown;
use crate::stages::render::rust::literal;

pub fn register(tera: &mut Tera) {
    tera.register_filter("json", |value: &Value, _: Kwargs, _: &State| {
        Ok::<_, Error>(yaml::flow(&to_json(value)?))
    });
    tera.register_filter("yaml", |value: &Value, _: Kwargs, _: &State| {
        Ok::<_, Error>(yaml::to_yaml(&to_json(value)?))
    });
    tera.register_filter("rust", |text: &str, _: Kwargs, _: &State| rust(text));
    tera.register_filter("comment", |text: &str, arguments: Kwargs, _: &State| {
        let prefix = arguments.get::<&str>("prefix")?.unwrap_or("/// ");
        Ok::<_, Error>(comment(text, prefix, arguments.get::<usize>("width")?.unwrap_or(100)))
    });
    tera.register_filter("whole_lines", |text: &str, _: Kwargs, _: &State| {
        format!("{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })
    });
    tera.register_filter("cargo_lock", |text: &str, _: Kwargs, _: &State| cargo_lock::tidy(text));
    tera.register_filter("cell", |value: &Value, _: Kwargs, _: &State| {
        Ok::<_, Error>(cell(&defined(value)?.to_string()))
    });
}

fn defined(value: &Value) -> TeraResult<&Value> {
    if value.is_undefined() { Err(Error::message("this value is not defined")) } else { Ok(value) }
}

fn to_json(value: &Value) -> TeraResult<serde_json::Value> {
    serde_json::to_value(defined(value)?).map_err(Error::message)
}

/// A string literal: raw where that spares escapes.
fn rust(text: &str) -> String {
    let printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if printable && text.contains('\\') && !text.contains('"') {
        format!("r\"{text}\"")
    } else if printable && text.starts_with("{\"") {
        literal::raw(text)
    } else {
        format!("{text:?}")
    }
}

/// Wraps each line of `text` to `width` columns, `prefix` included.
fn comment(text: &str, prefix: &str, width: usize) -> String {
    let room = width.saturating_sub(prefix.chars().count());
    let mut lines = Vec::new();
    for paragraph in text.trim().lines() {
        let indent = &paragraph[..paragraph.len() - paragraph.trim_start().len()];
        // Markdown wants the rest of a list item indented.
        let hang = if ["- ", "* "].iter().any(|mark| paragraph.trim_start().starts_with(mark)) {
            "  "
        } else {
            ""
        };
        let mut line = indent.to_owned();
        for (index, word) in paragraph.split_whitespace().enumerate() {
            let is_full = line.chars().count() + 1 + word.chars().count() > room;
            if index > 0 && is_full && markdown::block_mark(word).is_none() {
                lines.push(std::mem::replace(&mut line, format!("{indent}{hang}")));
            } else if index > 0 {
                line.push(' ');
            }
            line.push_str(word);
        }
        lines.push(line);
    }
    let prefixed = |line: &String| format!("{prefix}{line}").trim_end().to_owned();
    lines.iter().map(prefixed).collect::<Vec<_>>().join("\n")
}

/// One line of plain Markdown, with nothing that would end a table's cell.
fn cell(text: &str) -> String {
    markdown::inert(text).replace('|', "\\|")
}
