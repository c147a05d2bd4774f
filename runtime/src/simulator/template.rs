//! Reads the values out of a path, a query or a body that was made from a template.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// The value of each `{name}`.
pub(super) type Names = BTreeMap<String, Value>;

/// Whether `path` has the form of `template`.
pub(super) fn fits_path(template: &str, path: &str, names: &mut Names) -> bool {
    let [template, path] = [template, path].map(|it| it.trim_matches('/').split('/'));
    template.clone().count() == path.clone().count()
        && template.zip(path).all(|(template, segment)| {
            let segment = percent_decode_str(segment).decode_utf8_lossy();
            fits_text(template, &segment, names)
        })
}

/// Whether `text` has the form of `template`. No `{name}` stands for nothing.
pub(super) fn fits_text(template: &str, text: &str, names: &mut Names) -> bool {
    let Some((start, name, rest)) = first_name(template) else {
        return template == text;
    };
    let Some(text) = text.strip_prefix(start) else {
        return false;
    };
    let end = match first_name(rest) {
        Some((separator, ..)) => text.find(separator),
        None => text.strip_suffix(rest).map(str::len),
    };
    end.filter(|end| *end > 0).is_some_and(|end| {
        names.insert(name.to_owned(), text[..end].into());
        fits_text(rest, &text[end..], names)
    })
}

/// Whether `body` has all that `template` has, but for any `"{.field}"`.
pub(super) fn fits_json(template: &Value, body: Option<&Value>, names: &mut Names) -> bool {
    match (template, body) {
        (Value::String(text), _) if is_optional(text) => true,
        (Value::String(text), Some(body)) => match (first_name(text), body) {
            (Some(("", name, "")), _) => {
                names.insert(name.to_owned(), body.clone());
                true
            }
            (_, body) => body.as_str().is_some_and(|it| fits_text(text, it, names)),
        },
        (Value::Object(fields), Some(body @ Value::Object(_))) => fields
            .iter()
            .all(|(key, template)| fits_json(template, body.get(key), names)),
        (Value::Array(items), Some(body @ Value::Array(_))) => (items.iter().enumerate())
            .all(|(index, template)| fits_json(template, body.get(index), names)),
        (template, body) => Some(template) == body,
    }
}

/// Whether `text` is a `{.field}`, which a request leaves out if it has no value for it.
pub(super) fn is_optional(text: &str) -> bool {
    text.starts_with("{.")
}

pub(super) fn has_names(template: &str) -> bool {
    first_name(template).is_some()
}

/// How much of `template` is no `{name}`. Of two that fit, the more literal one is meant.
pub(super) fn literal_length(template: &str) -> usize {
    match first_name(template) {
        Some((start, _, rest)) => start.len() + literal_length(rest),
        None => template.trim_end_matches('/').len(),
    }
}

/// What comes before the first `{name}`, that name, and what follows. JSON's braces are no name's.
fn first_name(template: &str) -> Option<(&str, &str, &str)> {
    template.match_indices('{').find_map(|(at, _)| {
        let (name, rest) = template[at + 1..].split_once('}')?;
        let is_name = !name.is_empty() && !name.contains(['{', '"']);
        is_name.then_some((&template[..at], name, rest))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_path_gives_its_decoded_names() {
        let names = |template, path| {
            let mut names = Names::new();
            fits_path(template, path, &mut names).then(|| json!(names))
        };
        let found = names("a/{x}:{y}/b/{id}.json", "/a/1:2/b/c%2Fd.e.json/");
        assert_eq!(found, Some(json!({"x": "1", "y": "2", "id": "c/d.e"})));
        for path in ["a", "a/1/b", "b/1.json", "a/.json"] {
            assert_eq!(names("a/{id}.json", path), None, "{path}");
        }
    }

    #[test]
    fn a_body_gives_values_of_any_type() {
        let template = json!({"go": {"to": "{value}", "how": "{.policy}", "x": null}});
        let mut names = Names::new();
        let mut fits = |body| fits_json(&template, Some(&body), &mut names);
        assert!(!fits(json!({"stop": null})) && !fits(json!({"go": {"to": 1}})));
        assert!(fits(json!({"go": {"to": 2, "x": null}})));
        assert_eq!(names["value"], 2);
    }
}
