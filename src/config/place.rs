//! Where fields sit in a request, and resources in a reply.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::field_path::FieldPath;

/// A path into a body, which may lead through one list: `toy`, `toys[]`, `toys[].toy`, `toys{}`.
/// The empty one is the body itself.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String", into = "String")]
pub struct Place {
    /// The dotted path of the holder.
    pub outer: String,
    /// What is there.
    pub holder: Holder,
    /// The dotted path on from each of its items.
    pub inner: String,
}

/// What a [`Place`] finds at the end of its outer path.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Holder {
    /// The one item.
    #[default]
    Itself,
    /// `[]`
    List,
    /// `{}`: an object that has each item under its ID.
    ById,
}

impl Place {
    /// The place that these keys lead to. A key that is not given leads nowhere else.
    pub fn new(outer: Option<&str>, holder: Holder, inner: Option<&str>) -> Self {
        let [outer, inner] = [outer, inner].map(|key| key.unwrap_or_default().to_owned());
        Self { outer, holder, inner }
    }
}

impl Holder {
    fn mark(self) -> &'static str {
        match self {
            Self::Itself => "",
            Self::List => "[]",
            Self::ById => "{}",
        }
    }
}

impl TryFrom<String> for Place {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let split = |holder: Holder| {
            let (outer, rest) = text.split_once(holder.mark())?;
            Some((outer, holder, rest.strip_prefix('.').unwrap_or(rest)))
        };
        let (outer, holder, inner) =
            split(Holder::List).or(split(Holder::ById)).unwrap_or((&text, Holder::Itself, ""));
        let is_key = |key: &str| !key.is_empty() && !key.contains(['[', ']', '{', '}']);
        let is_path = |path: &str| path.is_empty() || FieldPath::new(path).segments().all(is_key);
        let place = Self::new(Some(outer), holder, Some(inner));
        if is_path(outer) && is_path(inner) && place.to_string() == text {
            return Ok(place);
        }
        Err(format!("`{text}` is no place in a body; write one like `toy` or `data.toys[]`"))
    }
}

impl From<Place> for String {
    fn from(place: Place) -> Self {
        place.to_string()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.inner.is_empty() { "" } else { "." };
        write!(f, "{}{}{dot}{}", self.outer, self.holder.mark(), self.inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_has_keys_and_one_list_at_most() {
        for text in ["", "toy", "a.b", "[]", "toys[]", "a.toys[].b.c", "toys{}", "[].toy"] {
            assert_eq!(Place::try_from(text.to_owned()).unwrap().to_string(), text);
        }
        for text in ["a..b", ".a", "a.", "a[]b", "a[].", "a[][]", "a[].b{}", "a[0]", "a.[]"] {
            assert!(Place::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
