//! Paths of an API, and the `{parameters}` in them.

/// Whether `path` needs no escape anywhere. A `{parameter}` may be a part of a segment.
pub fn is_path(path: &str) -> bool {
    path.split('/').all(|segment| {
        segment != ".." && !segment.contains("}{") && literals(segment).all(is_plain)
    })
}

/// The name in a segment that is one parameter and nothing else.
pub fn parameter(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}').filter(|name| !name.contains('}'))
}

/// The dotted path in a query's value `{.field}`, which stands for what a read has there.
pub fn field_as_read(value: &str) -> Option<&str> {
    parameter(value)?.strip_prefix('.')
}

/// The name of each `{parameter}` in a path, or in a value of a query.
pub fn parameters(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(after_brace(rest)?.0))
}

/// Whether two paths are one. Documents spell a parameter in several ways, and may end a path with
/// a slash or not.
pub fn is_same_path(a: &str, b: &str) -> bool {
    fn segments(path: &str) -> impl Iterator<Item = &str> {
        path.trim_end_matches('/').rsplit('/')
    }
    // Most paths differ near their ends.
    segments(a).zip(segments(b)).all(|(a, b)| literals(a).eq(literals(b)))
        && segments(a).count() == segments(b).count()
}

/// `path` without the ending that chooses a format: `/toys.json` gives `/toys`.
pub fn without_format(path: &str) -> &str {
    path.strip_suffix(".json").unwrap_or(path)
}

/// The usual path of an item of `collection`: `/toys.json` gives `/toys/{id}.json`.
pub fn item_path(collection: &str) -> String {
    let bare = without_format(collection);
    format!("{bare}/{{id}}{}", &collection[bare.len()..])
}

/// The text around the parameters. A brace that opens none stays in it.
fn literals(text: &str) -> impl Iterator<Item = &str> {
    let mut parts = text.split('{');
    let first = parts.next();
    first.into_iter().chain(parts.map(|rest| after_brace(rest).map_or("{", |(_, rest)| rest)))
}

/// The parameter's name that `text` starts with, and what follows the closing brace.
fn after_brace(text: &str) -> Option<(&str, &str)> {
    text.split_once('}').filter(|(name, _)| !name.is_empty() && is_plain(name))
}

fn is_plain(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:@".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_may_be_a_part_of_a_segment() {
        for path in ["/toys/{id}.json", "/v1/{name}:get", "/a/{from}...{to}", "/v{n}/toys/"] {
            assert!(is_path(path), "{path}");
        }
        for path in ["/a/{}", "/a/{id", "/a/id}", "/a/{b}{c}", "/a/{{b}}", "/a/../b", "/a?b={id}"] {
            assert!(!is_path(path), "{path}");
        }
        assert_eq!(Vec::from_iter(parameters("/a/{b}.{c}/{id}:get")), ["b", "c", "id"]);
        assert_eq!(parameters(r#"{"label":["a"]}"#).count(), 0);
    }

    #[test]
    fn paths_are_the_same_whatever_their_parameters_are_called() {
        assert!(is_same_path("/a/{b}/c/{d}.json", "/a/{x}/c/{id}.json"));
        assert!(is_same_path("/a/{b}/", "/a/{c}"));
        for other in ["/a/{b}", "/a/{b}.xml", "/a/b.json", "/z/a/{b}.json"] {
            assert!(!is_same_path("/a/{b}.json", other), "{other}");
        }
        assert_eq!(item_path("/toys.json"), "/toys/{id}.json");
    }
}
