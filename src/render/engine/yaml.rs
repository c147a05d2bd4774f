//! Writes block YAML that every reader takes the same way.
//!
//! Kubernetes reads YAML 1.1, where `on` is a boolean and `1:30` a number, while the YAML crates
//! quote for 1.2. The bytes of a generated crate must not change with a dependency's release, either.

use std::fmt::Write;

use serde_json::Value;

/// `value` as block YAML, without a line end after it. Lists are not indented under their key.
#[must_use]
pub fn to_yaml(value: &Value) -> String {
    let mut out = String::new();
    node(&mut out, value, 0);
    out
}

/// `value` as compact JSON that is also YAML.
pub fn flow(value: &Value) -> String {
    let json = value.to_string();
    if !json.contains(needs_escape) {
        return json;
    }
    json.chars().fold(String::new(), |mut out, c| {
        if needs_escape(c) {
            _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
        out
    })
}

/// Writes `value` where the cursor is. Its further lines start at column `indent`.
fn node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            for (index, (key, item)) in map.iter().enumerate() {
                if index > 0 {
                    new_line(out, indent);
                }
                string(out, key);
                out.push(':');
                let inner = if item.is_array() { indent } else { indent + 2 };
                match item {
                    Value::Object(map) if !map.is_empty() => new_line(out, inner),
                    Value::Array(items) if !items.is_empty() => new_line(out, inner),
                    _ => out.push(' '),
                }
                node(out, item, inner);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    new_line(out, indent);
                }
                out.push_str("- ");
                node(out, item, indent + 2);
            }
        }
        Value::String(text) if indent > 0 && suits_block(text) => {
            out.push_str("|-");
            for line in text.lines() {
                new_line(out, if line.is_empty() { 0 } else { indent });
                out.push_str(line);
            }
        }
        Value::String(text) => string(out, text),
        _ => out.push_str(&value.to_string()),
    }
}

fn new_line(out: &mut String, indent: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent));
}

fn string(out: &mut String, text: &str) {
    if is_plain(text) {
        out.push_str(text);
    } else if text.contains(['"', '\\']) && !text.contains(needs_escape) {
        out.extend(["'", &text.replace('\'', "''"), "'"]);
    } else {
        out.push_str(&flow(&text.into()));
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn suits_block(text: &str) -> bool {
    let tidy = |line: &str| !line.contains(needs_escape) && line.trim_end() == line;
    text.contains('\n') && text.trim() == text && text.split('\n').all(tidy)
}

fn is_plain(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan"];
    text.starts_with(|c: char| c.is_alphanumeric() || "_/.($^".contains(c))
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text.starts_with("...")
        && !text.as_bytes().windows(2).any(|pair| matches!(pair, b": " | b" #"))
        && !text.contains(needs_escape)
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        && !may_be_number_or_time(text)
}

fn may_be_number_or_time(text: &str) -> bool {
    let could_belong = |c: char| c.is_ascii_hexdigit() || "xXoOtTZ_.,:+- ".contains(c);
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '_')
        && text.chars().all(could_belong)
        && text.parse::<std::net::Ipv4Addr>().is_err()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nests_in_block_style() {
        let value = json!({
            "a": {"b": [1, {"c": null, "d": []}, [true, "x"]], "e": {}},
            "text": "one\n\n  two",
        });
        let expected = "a:\n  b:\n  - 1\n  - c: null\n    d: []\n  - - true\n    - x\n  e: {}\n\
                        text: |-\n  one\n\n    two";
        assert_eq!(to_yaml(&value), expected);
    }

    #[test]
    fn quotes_what_yaml_1_1_would_retype() {
        let retyped = [
            "on",
            "No",
            "y",
            "~",
            "",
            "1e3",
            "0123",
            "0x1F",
            "1_000",
            "1:30",
            ".5",
            "+1",
            "2001-12-14",
            "2001-12-14T21:59:43Z",
            ".Inf",
            "<<",
            "=",
        ];
        for text in retyped {
            assert_eq!(to_yaml(&text.into()), format!("\"{text}\""));
        }
        for text in ["ACTIVE", "10.0.0.1", "10.0.0.0/24", ".status.id", "self == oldSelf", "15s"] {
            assert_eq!(to_yaml(&text.into()), text);
        }
    }

    #[test]
    fn any_string_reads_back() {
        let pieces = [
            "a", "1", " ", "\n", "\t", "\r", ":", "#", "-", ".", "'", "\"", "\\", "{", "]", ",",
            "&", "*", "!", "|", ">", "%", "@", "?", "é", "\u{85}", "\u{a0}", "\u{2028}",
            "\u{feff}", "\u{7f}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let text: String =
                (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let value = json!({"list": [text], "map": {text.clone(): text}});
            for yaml in [to_yaml(&value), flow(&value)] {
                let read: Value =
                    serde_saphyr::from_str(&yaml).unwrap_or_else(|error| panic!("{yaml}\n{error}"));
                assert_eq!(read, value, "{yaml}");
            }
        }
    }
}
