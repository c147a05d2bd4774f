//! Reduces an output to what others may rely on, so that two releases' can be compared.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;
use serde_json::Value;

/// Keys whose strings a program matches on, so that the strings count and not only their type.
const WORDS: [&str; 12] = [
    ".status",
    ".state",
    ".action",
    ".level",
    ".layout",
    ".paging.style",
    ".class",
    "_verb",
    ".verb",
    ".method",
    ".scenario",
    "$[].kind",
];

/// Values whose keys are a kind's own fields or Kubernetes', and not ours.
const OPAQUE: [&str; 10] = [
    ".schema.spec",
    ".schema.filter",
    ".schema.status",
    ".notes",
    ".sample[]",
    ".drift.manifests[]",
    ".drift.update",
    ".steps[].dependencies[]",
    ".steps[].resources[]",
    ".steps[].asserts[]",
];

/// What an output promises.
#[derive(Debug, Default)]
pub struct Facts {
    /// The types of the values at each path, such as `$.kinds[].name`.
    types: BTreeMap<String, BTreeSet<&'static str>>,
    statements: BTreeSet<String>,
}

impl Facts {
    /// Of a JSON document, or else of a `--help`.
    pub fn of(output: &str) -> Self {
        let mut facts = Self::default();
        match serde_json::from_str(output) {
            Ok(json) => facts.read_json("$", &json),
            Err(_) => facts.read_help(output),
        }
        facts
    }

    pub fn is_empty(&self) -> bool {
        self.types.is_empty() && self.statements.is_empty()
    }

    /// How `now` falls short of these facts.
    pub fn broken_by(&self, now: &Self) -> Vec<String> {
        let changed = self.types.iter().filter_map(|(path, before)| {
            let Some(after) = now.types.get(path) else {
                return Some(format!("{path} is gone"));
            };
            // What was always null shows no type, and what was sometimes null need not be.
            let is_open = before.iter().eq(&["null"]);
            let is_kept = after.is_subset(before) && after.iter().any(|ty| *ty != "null");
            (!is_open && !is_kept).then(|| format!("{path} was {before:?}, and is {after:?}"))
        });
        let lost = self.statements.difference(&now.statements);
        changed.chain(lost.map(|statement| format!("no longer true: {statement}"))).collect()
    }

    fn read_json(&mut self, path: &str, value: &Value) {
        let ty = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        self.types.entry(path.to_owned()).or_default().insert(ty);
        let is_among = |ends: &[&str]| ends.iter().any(|end| path.ends_with(end));
        match value {
            _ if is_among(&OPAQUE) => {}
            Value::String(word) if is_among(&WORDS) => {
                self.statements.insert(format!("{path} has `{word}`"));
            }
            Value::Array(items) => {
                items.iter().for_each(|item| self.read_json(&format!("{path}[]"), item));
            }
            Value::Object(fields) => {
                fields.iter().for_each(|(key, it)| self.read_json(&format!("{path}.{key}"), it));
            }
            _ => {}
        }
    }

    fn read_help(&mut self, help: &str) {
        for (section, entry) in entries(help) {
            // Two spaces end the usage, and start what is said of it.
            let (usage, about) = entry.split_once("  ").unwrap_or((&entry, ""));
            let name = usage.split([' ', ',', '[', '=']).find(|word| word.starts_with("--"));
            let name = name.unwrap_or(usage);
            self.statements.insert(format!("{section} `{}`", without_names(usage)));
            // An argument that may be left out can still be given.
            if without_names(usage) == "[]" {
                self.statements.insert(format!("{section} `<>`"));
            }
            // A default in several words is a description, which may be reworded.
            if let Some(default) = bracketed(about, "default").filter(|it| !it.contains(' ')) {
                self.statements.insert(format!("`{name}` defaults to `{default}`"));
            }
            for value in
                bracketed(about, "possible values").into_iter().flat_map(|it| it.split(", "))
            {
                self.statements.insert(format!("`{name}` takes `{value}`"));
            }
        }
    }
}

/// Each command, argument and option of a help text, on one line, after what it is.
fn entries(help: &str) -> Vec<(&'static str, String)> {
    let (mut section, mut entries) = (None, Vec::<(_, String)>::new());
    for line in help.lines().filter(|line| !line.is_empty()) {
        let (text, indent) = (line.trim(), line.len() - line.trim_start().len());
        match (indent, section) {
            (0, _) => {
                section = match text {
                    "Commands:" => Some("there is the command"),
                    "Arguments:" => Some("there is an argument"),
                    "Options:" => Some("there is the flag"),
                    _ => None,
                };
            }
            (1..=6, Some(section)) => entries.push((section, text.to_owned())),
            (_, Some(_)) => entries.last_mut().unwrap().1 += &format!("  {text}"),
            (_, None) => {}
        }
    }
    entries
}

/// `--out <>` for `--out <DIR>`: what a value is called is no promise.
fn without_names(usage: &str) -> String {
    Regex::new(r"([<\[])[A-Z_=]+([>\]])").unwrap().replace_all(usage, "$1$2").into_owned()
}

/// What follows `label` in `[label: ...]`.
fn bracketed<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("[{label}: "))?.1.split_once(']')?.0)
}

#[track_caller]
fn check(before: &str, after: &str, expected: &[&str]) {
    assert_eq!(Facts::of(before).broken_by(&Facts::of(after)), expected);
}

#[test]
fn json_may_only_grow() {
    let before = r#"{"files": [{"state": "new", "diff": null, "size": 1}]}"#;
    check(before, r#"{"more": 1, "files": [{"state": "new", "diff": "x", "size": 2}]}"#, &[]);
    check(
        before,
        r#"{"files": [{"state": "fresh", "size": "1"}]}"#,
        &[
            "$.files[].diff is gone",
            r#"$.files[].size was {"number"}, and is {"string"}"#,
            "no longer true: $.files[].state has `new`",
        ],
    );
}

#[test]
fn a_help_may_only_grow() {
    let before =
        "Options:\n      --log <FORM>  How [default: text] [possible values: text, json]\n";
    let grown = "Options:\n      --log <STYLE>\n          In what way\n\n          [default: text]\n          \
        [possible values: text, json, yaml]\n  -q, --quiet\n          Less\n";
    check(before, grown, &[]);
    check(
        before,
        "Options:\n      --log  How [default: json] [possible values: json]\n",
        &[
            "no longer true: `--log` defaults to `text`",
            "no longer true: `--log` takes `text`",
            "no longer true: there is the flag `--log <>`",
        ],
    );
}

#[test]
fn an_argument_may_become_optional_but_not_required() {
    let (required, optional) = ("Arguments:\n  <KIND>  Which\n", "Arguments:\n  [KIND]  Which\n");
    check(required, optional, &[]);
    check(optional, required, &["no longer true: there is an argument `[]`"]);
}
