//! The dotted path of a nested field.

/// Marks a segment as a list, whose items have the fields that follow.
const LIST: &str = "[]";

/// `name`, `outer.inner` or `outer[].inner`, to any depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FieldPath<'a>(&'a str);

impl<'a> FieldPath<'a> {
    /// Any text is a path. One that leads nowhere is reported by whoever follows it.
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// How a path spells the field `name`, if it is a list and if it is not.
    pub fn segment(name: impl std::fmt::Display, is_list: bool) -> String {
        format!("{name}{}", if is_list { LIST } else { "" })
    }

    /// The path as it is written.
    pub fn as_str(self) -> &'a str {
        self.0
    }

    /// Its segments as they are written, outermost first.
    pub fn segments(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.split('.')
    }

    /// The first segment and the path below it, if there is more than one.
    pub fn split(self) -> Option<(&'a str, Self)> {
        self.0.split_once('.').map(|(first, rest)| (first, Self(rest)))
    }

    /// The outermost segment.
    pub fn first(self) -> &'a str {
        self.split().map_or(self.0, |(first, _)| first)
    }

    /// The innermost segment.
    pub fn last(self) -> &'a str {
        self.segments().next_back().unwrap_or(self.0)
    }

    /// The outermost field's name, and whether it is marked as a list.
    pub fn outermost(self) -> (&'a str, bool) {
        (self.first().trim_end_matches(LIST), self.first().ends_with(LIST))
    }

    /// Whether any segment is marked as a list.
    pub fn has_list(self) -> bool {
        self.0.contains(LIST)
    }

    /// The path without those marks, as the keys of `fields` spell it.
    pub fn unmarked(self) -> String {
        self.0.replace(LIST, "")
    }

    /// Whether it is the path `outer`, or one below that.
    pub fn is_within(self, outer: &str) -> bool {
        self.0.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Follows the path from `fields`, where `get` finds a field by name and `inside` gives the
    /// fields of one. A name may itself hold dots.
    pub fn find<'f, Fields: ?Sized, Field>(
        self,
        fields: &'f Fields,
        get: impl Fn(&'f Fields, &str) -> Option<&'f Field>,
        inside: impl Fn(&'f Field) -> Option<&'f Fields>,
    ) -> Option<&'f Field> {
        if let Some(field) = get(fields, self.0) {
            return Some(field);
        }
        let (outer, rest) = self.split()?;
        rest.find(inside(get(fields, outer)?)?, get, inside)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, Value, json};

    use super::*;

    #[test]
    fn a_path_comes_apart() {
        let path = FieldPath::new("ports[].fixed_ips[].subnet_id");
        assert_eq!((path.first(), path.last()), ("ports[]", "subnet_id"));
        assert_eq!(path.outermost(), ("ports", true));
        assert_eq!(path.unmarked(), "ports.fixed_ips.subnet_id");
        assert_eq!(path.split(), Some(("ports[]", FieldPath::new("fixed_ips[].subnet_id"))));

        let name = FieldPath::new("name");
        assert_eq!((name.first(), name.last(), name.split()), ("name", "name", None));
        assert_eq!((name.has_list(), path.has_list()), (false, true));
    }

    #[test]
    fn a_path_is_within_whole_segments_only() {
        let is_within = |path| FieldPath::new(path).is_within("port");
        assert_eq!(["port", "port.id", "ports.id"].map(is_within), [true, true, false]);
    }

    #[test]
    fn a_name_with_dots_goes_before_a_nested_field() {
        let root = json!({ "a.b": 1, "a": { "b": 2, "c.d": 3, "e": 4 } });
        let find = |path| {
            let fields = root.as_object().unwrap();
            FieldPath::new(path)
                .find(fields, |fields: &Map<_, _>, name| fields.get(name), Value::as_object)
                .and_then(Value::as_u64)
        };
        assert_eq!(["a.b", "a.c.d", "a.e", "a.e.f"].map(find), [Some(1), Some(3), Some(4), None]);
    }
}
