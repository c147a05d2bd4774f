//! A document's text as a tree, and the references within it.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{MAX_BYTES, MAX_DEPTH};
use crate::problem::{Place, Problem};

/// A parsed document of a version that we read.
pub struct Document {
    name: String,
    text: String,
    pub root: Value,
}

impl Document {
    pub fn parse(name: &str, text: &str) -> Result<Self, Problem> {
        let text = text.trim_start_matches('\u{feff}');
        if text.len() > MAX_BYTES {
            return Err(super::too_large(name));
        }
        let mut document = Self { name: name.to_owned(), text: text.to_owned(), root: Value::Null };
        let is_json = text.trim_start().starts_with('{');
        document.root = if is_json { document.json()? } else { document.yaml()? };
        if depth(&document.root) > MAX_DEPTH {
            return Err(document.too_deep());
        }
        document.check_version()?;
        Ok(document)
    }

    fn json(&self) -> Result<Value, Problem> {
        serde_json::from_str(&self.text).map_err(|error| {
            self.at_line(error.line(), Problem::new(format!("cannot read this JSON: {error}")))
        })
    }

    fn yaml(&self) -> Result<Value, Problem> {
        let options = serde_saphyr::options! {
            // `no` and `on` are field names and enum values, not booleans.
            strict_booleans: true,
            with_snippet: false,
            // The limit on bytes bounds plain nodes; the parser's defaults bound aliases.
            budget: serde_saphyr::budget! {
                max_depth: MAX_DEPTH,
                max_nodes: MAX_BYTES / 4,
                max_events: MAX_BYTES / 2,
                enforce_alias_anchor_ratio: false,
            },
        };
        serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
            let line = error.location().and_then(|at| usize::try_from(at.line()).ok());
            self.at_line(line.unwrap_or(1), Problem::new(format!("cannot read this YAML: {error}")))
        })
    }

    fn check_version(&self) -> Result<(), Problem> {
        let version = self.root.get("openapi").or_else(|| self.root.get("swagger")).map(scalar);
        let problem = match version {
            Some(version) if matches!(version.split('.').next(), Some("2" | "3")) => return Ok(()),
            Some(version) => format!("{} has the unknown OpenAPI version `{version}`", self.name),
            None => format!("{} has no `openapi` or `swagger` key", self.name),
        };
        Err(Problem::new(problem).help("give an OpenAPI 3.0, OpenAPI 3.1 or Swagger 2.0 document"))
    }

    /// An entry of `info`, or nothing.
    pub fn info(&self, key: &str) -> String {
        scalar(&self.root["info"][key])
    }

    /// The path of the first server's URL, with the defaults of its variables.
    pub fn base_path(&self) -> String {
        let server = &self.root["servers"][0];
        let url = entries(&server["variables"]).take(MAX_DEPTH).fold(
            scalar(&server["url"]),
            |url, (name, variable)| {
                url.replacen(&format!("{{{name}}}"), &scalar(&variable["default"]), 1)
            },
        );
        let path = match url.split_once("//") {
            Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
            None => &url,
        };
        let path = self.root["basePath"].as_str().unwrap_or(path);
        path.split('/').filter(|it| !["", "."].contains(it)).flat_map(|it| ["/", it]).collect()
    }

    /// The header that takes an API key, if the document has only one such.
    pub fn key_header(&self) -> Option<String> {
        let schemes =
            [&self.root["securityDefinitions"], &self.root["components"]["securitySchemes"]];
        let schemes = schemes.into_iter().flat_map(entries).map(|(_, scheme)| scheme);
        let mut headers = schemes.filter(|it| it["type"] == "apiKey" && it["in"] == "header");
        headers.next().filter(|_| headers.next().is_none())?["name"].as_str().map(str::to_owned)
    }

    /// What the `$ref` of `node` points at, if it has one.
    pub fn target(&self, node: &Value) -> Result<Option<&Value>, Problem> {
        let Some(reference) = node["$ref"].as_str() else {
            return Ok(None);
        };
        let Some(pointer) = reference.strip_prefix('#') else {
            let problem = self.bad_reference(reference, "points outside the document");
            return Err(
                problem.help("bundle it into one file, so that every `$ref` starts with `#/`")
            );
        };
        match self.root.pointer(&percent_decode_str(pointer).decode_utf8_lossy()) {
            Some(target) => Ok(Some(target)),
            None => {
                let (parent, last) = pointer.rsplit_once('/').unwrap_or(("", pointer));
                let siblings = self.root.pointer(parent).and_then(Value::as_object);
                let known = siblings.into_iter().flat_map(|siblings| siblings.keys());
                Err(self.bad_reference(reference, "points at nothing").suggest(last, known))
            }
        }
    }

    /// `node`, or the end of the chain of references that starts there.
    pub fn resolve<'d>(&'d self, mut node: &'d Value) -> Result<&'d Value, Problem> {
        for _ in 0..MAX_DEPTH {
            match self.target(node)? {
                Some(target) => node = target,
                None => return Ok(node),
            }
        }
        let reference = node["$ref"].as_str().unwrap_or_default();
        Err(self.bad_reference(reference, "leads only to more references"))
    }

    pub fn too_deep(&self) -> Problem {
        self.too_big(&format!("nests more than {MAX_DEPTH} levels deep"))
    }

    /// The problem of a document that `exceeds` a limit.
    pub fn too_big(&self, exceeds: &str) -> Problem {
        too_big(&self.name, exceeds)
    }

    fn bad_reference(&self, reference: &str, fault: &str) -> Problem {
        let problem = Problem::new(format!("the reference `{reference}` {fault}"));
        // The tree has no positions, so look for the first place where the whole value is written.
        let spans = self.text.match_indices(reference).map(|(at, _)| at..at + reference.len());
        let ends_value = |c: char| c.is_whitespace() || "\"',}".contains(c);
        let mut whole =
            spans.filter(|span| self.text[span.end..].chars().next().is_none_or(ends_value));
        self.at(whole.next().unwrap_or_default(), problem)
    }

    fn at_line(&self, line: usize, problem: Problem) -> Problem {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        self.at(start..start + lines.next().map_or(0, |line| line.trim_end().len()), problem)
    }

    fn at(&self, span: Range<usize>, problem: Problem) -> Problem {
        let place = Place::Text { name: self.name.clone(), text: self.text.clone(), span };
        Problem { place, ..problem }
    }
}

pub fn too_big(name: &str, exceeds: &str) -> Problem {
    Problem::new(format!("{name} {exceeds}"))
        .help("cut it down to the paths and schemas that you need")
}

/// The elements of `node`, if it is an array.
pub fn elements(node: &Value) -> impl Iterator<Item = &Value> {
    node.as_array().into_iter().flatten()
}

/// The entries of `node`, if it is an object.
pub fn entries(node: &Value) -> impl Iterator<Item = (&str, &Value)> {
    node.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Text that YAML may have taken for a number, as it does `version: 1.0`.
fn scalar(node: &Value) -> String {
    match node {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

/// Both parsers bound the depth of what they return, and so this recursion.
fn depth(node: &Value) -> usize {
    let children = elements(node).chain(entries(node).map(|(_, child)| child));
    children.map(|child| depth(child) + 1).max().unwrap_or(0)
}
