//! One file's JSON or YAML as a tree.

use std::ops::Range;

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::super::{MAX_BYTES, MAX_DEPTH};

/// Why a file has no tree.
pub struct Flaw {
    pub line: usize,
    pub message: String,
}

pub fn parse(text: &str) -> Result<Value, Flaw> {
    if !text.trim_start().starts_with('{') {
        return yaml(text);
    }
    serde_json::from_str(text).or_else(|error| {
        let flaw = Flaw { line: error.line(), message: format!("cannot read this JSON: {error}") };
        // JSON is YAML too, where a number that no float holds is text.
        if is_at_outsized_number(text, &error) { yaml(text).or(Err(flaw)) } else { Err(flaw) }
    })
}

/// `1e999` is JSON, and Python and Java write `Infinity` and `NaN` as if they were.
fn is_at_outsized_number(text: &str, error: &serde_json::Error) -> bool {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    ["Infinity", "NaN"].iter().any(|word| rest.starts_with(word))
        || error.to_string().starts_with("number out of range")
}

fn yaml(text: &str) -> Result<Value, Flaw> {
    let tree = tree(text, NonFiniteFloatPolicy::Reject).or_else(|error| {
        let untagged = without_tags(text);
        match quote_misfits(untagged.as_deref().unwrap_or(text)).or(untagged) {
            Some(mended) => tree(&mended, NonFiniteFloatPolicy::AsString),
            None => Err(error),
        }
    });
    tree.map_err(|error| Flaw {
        line: error.location().and_then(|at| usize::try_from(at.line()).ok()).unwrap_or(1),
        message: format!("cannot read this YAML: {error}"),
    })
}

fn tree(text: &str, non_finite: NonFiniteFloatPolicy) -> Result<Value, Box<serde_saphyr::Error>> {
    let options = serde_saphyr::options! {
        // `no`, `on` and `null` are names of fields, and the first two values of enums.
        strict_booleans: true,
        null_as_string: true,
        // The last one counts, as it does in JSON.
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        ignore_binary_tag_for_string: true,
        non_finite_float_policy: non_finite,
        with_snippet: false,
        // The limit on bytes bounds plain nodes; the parser's defaults bound aliases.
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_BYTES / 4,
            max_events: MAX_BYTES / 2,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(Box::new)
}

/// `text` with blanks for the tags of scalars, such as `!!timestamp`, if it has any. Those that make
/// text of a scalar stay.
fn without_tags(text: &str) -> Option<String> {
    let mut untagged = None;
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let start = span.tag_start().and_then(|at| at.byte_offset());
        let Some(start) = start.filter(|_| matches!(event, Event::Scalar { .. })) else { continue };
        let tag =
            text.get(start..)?.split(|c: char| c.is_whitespace() || ",]}".contains(c)).next()?;
        // Blanks at the start of a line would indent it.
        let is_first = text[..start].trim_end_matches([' ', '-']).ends_with('\n');
        if !["!", "!!str"].contains(&tag) && !tag.starts_with("!<") && !is_first {
            let untagged = untagged.get_or_insert_with(|| text.to_owned());
            untagged.replace_range(start..start + tag.len(), &" ".repeat(tag.len()));
        }
    }
    untagged
}

/// `text` with quotes around what a JSON tree cannot hold, if it has any such: numbers like `.inf`
/// and the hash `12e45678`, and keys that are collections, as `{{token}}` has one. They keep their
/// spelling, and every line its number.
fn quote_misfits(text: &str) -> Option<String> {
    let (mut quoted, mut copied) = (String::new(), 0);
    for span in misfits(text) {
        quoted += text.get(copied..span.start)?;
        quoted += &format!("'{}'", text.get(span.clone())?.replace('\'', "''"));
        copied = span.end;
    }
    (copied > 0).then(|| quoted + &text[copied..])
}

/// Where they are, in order, as far as the text is YAML.
fn misfits(text: &str) -> Vec<Range<usize>> {
    /// A collection that has begun.
    struct Open {
        /// Whether its next node is a key. A sequence has none.
        awaits_key: Option<bool>,
        /// Where it begins, if it is a key itself.
        key_from: Option<usize>,
    }
    let (mut found, mut open) = (Vec::<Range<usize>>::new(), Vec::<Open>::new());
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let span = span.byte_range().unwrap_or_default();
        let mut is_key = || {
            let awaits_key = open.last_mut().and_then(|outer| outer.awaits_key.as_mut());
            awaits_key.is_some_and(|awaits| std::mem::replace(awaits, !*awaits))
        };
        match &event {
            Event::Scalar { value, style, .. } => {
                let is_plain_value = !is_key() && matches!(style, ScalarStyle::Plain { .. });
                if is_plain_value && is_outsized(value) {
                    found.push(span);
                }
            }
            Event::Alias { .. } => _ = is_key(),
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let key_from = (is_key() && *style == StructureStyle::Flow).then_some(span.start);
                let awaits_key = matches!(event, Event::MappingStart { .. }).then_some(true);
                open.push(Open { awaits_key, key_from });
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                if let Some(start) = open.pop().and_then(|ended| ended.key_from) {
                    while found.pop_if(|inner| inner.start >= start).is_some() {}
                    found.push(start..span.end);
                }
            }
            _ => {}
        }
    }
    found
}

fn is_outsized(scalar: &str) -> bool {
    let is_like_a_number = scalar.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        && scalar.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c));
    let is_usual = scalar.len() < 16 && !scalar.contains(|c: char| c.is_ascii_alphabetic());
    is_like_a_number && !is_usual && tree(scalar, NonFiniteFloatPolicy::Reject).is_err()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &Value) {
        assert_eq!(&parse(text).unwrap_or_else(|flaw| panic!("{}", flaw.message)), expected);
    }

    #[test]
    fn a_number_that_does_not_fit_keeps_its_spelling() {
        let huge =
            ["12e45678", ".inf", "-.INF", ".nan", "18446744073709551616", "0x1ffffffffffffffff"];
        for spelt in huge {
            let text = format!("é: &a {spelt} # é\nb: [*a, {spelt}, 1e3, 18446744073709551615]");
            check(&text, &json!({"é": spelt, "b": [spelt, spelt, 1000.0, u64::MAX]}));
        }
        check(r#"{"a": 18446744073709551616}"#, &json!({"a": 18_446_744_073_709_551_616.0}));
        for spelt in ["1e999", "-1e999", "Infinity", "-Infinity", "NaN"] {
            check(&format!("{{\n\t\"a\":{spelt},\"b\":1}}"), &json!({"a": spelt, "b": 1}));
        }
    }

    #[test]
    fn every_key_is_text_and_the_last_of_two_counts() {
        let keys = json!({"200": 1, "1.10": 2, "true": 3, "null": 4, ".inf": 5});
        check("200: 1\n1.10: 2\ntrue: 3\nnull: 4\n.inf: 5", &keys);
        check("a: 1\nb:\na: 3", &json!({"a": 3, "b": null}));
        check("a: {{it's}}\n[1, .inf]: 2", &json!({"a": {"{it's}": null}, "[1, .inf]": 2}));
        check(
            "a: &a {b: 1, c: 2}\nd: {<<: *a, c: 3}",
            &json!({"a": {"b": 1, "c": 2}, "d": {"b": 1, "c": 3}}),
        );
    }

    #[test]
    fn tags_do_not_refuse_a_file() {
        let text = "a: !!binary /w==\nb: !!timestamp 2020-01-01\nc: !!float .inf\nd: !mine 1";
        check(text, &json!({"a": "/w==", "b": "2020-01-01", "c": ".inf", "d": 1}));
    }

    #[test]
    fn a_later_mistake_keeps_its_line() {
        assert_eq!(parse("a: .inf\nb: 1\nc: ]").err().map(|flaw| flaw.line), Some(3));
    }
}
