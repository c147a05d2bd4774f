//! What to look for in a list.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cloud::Sensitive;
use crate::field_path::FieldPath;
use crate::likeness::{Likeness, Text};
use crate::spelling;

/// Criteria that a listed resource has to meet, all of them.
///
/// Servers ignore filters that they do not know, or read them as patterns. So a query only
/// narrows the list, and every criterion is checked again on each item, with the equality of
/// [`diff`](crate::diff). Only a field whose name speaks of an address is compared as one.
///
/// A field path is dotted, and `[]` stands for any element of a list: `owners[].id`. A value
/// that is `None` adds nothing. Nor does a [`Sensitive`] one, because searches are stored in status.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct Search {
    criteria: Vec<Criterion>,
    /// The one ID that the caller will look for in the result.
    #[serde(skip)]
    sought: Option<String>,
    /// The field whose text the server is asked for as a regular expression.
    #[serde(skip)]
    patterned: Option<&'static str>,
}

/// How a list of tags selects resources.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TagMatch {
    /// The resource has every one of them.
    All,
    /// It has at least one.
    Any,
    /// It lacks at least one.
    NotAll,
    /// It has none.
    NotAny,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
enum Criterion {
    Field {
        field: String,
        value: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        parameter: Option<String>,
    },
    Tags {
        tags: Vec<String>,
        mode: TagMatch,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        parameter: Option<String>,
    },
}

impl Search {
    /// Matches everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for the whole list, to see whether it has the resource `id`. Code that replaces a
    /// kind's list sees a search that matches everything.
    pub(crate) fn seeking(id: &str) -> Self {
        Self {
            sought: Some(id.to_owned()),
            ..Self::default()
        }
    }

    /// The ID of [`Self::seeking`].
    pub(super) fn sought(&self) -> Option<&str> {
        self.sought.as_deref()
    }

    /// Filters on `field`, with the query parameter of the same name.
    pub fn query(self, field: &str, value: impl Serialize) -> Self {
        self.query_as(field, field, value)
    }

    /// Filters on `field`, with a query parameter of another name.
    pub fn query_as(self, parameter: &str, field: &str, value: impl Serialize) -> Self {
        self.field(Some(parameter), field, public_json(value))
    }

    /// Filters on a field for which the API has no query parameter.
    pub fn check(self, field: &str, value: impl Serialize) -> Self {
        self.field(None, field, public_json(value))
    }

    /// Filters on the field `tags`, with the parameter `tags`, `tags-any`, `not-tags` or
    /// `not-tags-any`. An empty list adds nothing.
    pub fn query_tags(self, mode: TagMatch, tags: &[String]) -> Self {
        let parameter = match mode {
            TagMatch::All => "tags",
            TagMatch::Any => "tags-any",
            TagMatch::NotAll => "not-tags",
            TagMatch::NotAny => "not-tags-any",
        };
        self.tags(Some(parameter), mode, tags)
    }

    /// Filters on the field `tags`, where the API has no query parameter for that.
    pub fn check_tags(self, mode: TagMatch, tags: &[String]) -> Self {
        self.tags(None, mode, tags)
    }

    /// Has the server narrow the list by the text that is asked of `field`, for an API that reads
    /// the parameter of that name as a regular expression. It is not kept when the search is stored.
    ///
    /// ```
    /// let search = orc_runtime::Search::new().check("name", "web (1)").as_pattern("name");
    /// assert_eq!(search.parameters(), [("name".to_owned(), "^web..1.$".to_owned())]);
    /// ```
    pub fn as_pattern(mut self, field: &'static str) -> Self {
        self.patterned = Some(field);
        self
    }

    /// Whether there is no criterion, so that everything matches.
    pub fn is_empty(&self) -> bool {
        self.criteria.is_empty()
    }

    /// The number of criteria.
    pub(crate) fn len(&self) -> usize {
        self.criteria.len()
    }

    /// Whether `resource`, as the API gives it, meets every criterion.
    pub fn matches(&self, resource: &Value) -> bool {
        self.criteria
            .iter()
            .all(|criterion| criterion.matches(resource))
    }

    /// [`Self::matches`] for a resource of any type that serialises as the API gives it.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Shelf { name: &'static str }
    ///
    /// let search = orc_runtime::Search::new().query("name", "top");
    /// assert!(search.accepts(&Shelf { name: "top" })?);
    /// assert!(!search.accepts(&Shelf { name: "low" })?);
    /// assert_eq!(search.text("name"), Some("top"));
    /// assert_eq!(search.fields().count(), 1);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `resource` cannot be serialised. Leaving it out instead could pass for proof that it has gone.
    pub fn accepts(&self, resource: &impl Serialize) -> serde_json::Result<bool> {
        serde_json::to_value(resource).map(|resource| self.matches(&resource))
    }

    /// Each field that has a criterion, with the value that is asked of it.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.criteria
            .iter()
            .filter_map(|criterion| match criterion {
                Criterion::Field { field, value, .. } => Some((field.as_str(), value)),
                Criterion::Tags { .. } => None,
            })
    }

    /// Each criterion on the field `tags`.
    pub fn tag_lists(&self) -> impl Iterator<Item = (TagMatch, &[String])> {
        self.criteria
            .iter()
            .filter_map(|criterion| match criterion {
                Criterion::Tags { tags, mode, .. } => Some((*mode, tags.as_slice())),
                Criterion::Field { .. } => None,
            })
    }

    /// The text that is asked of `field`, if there is such a criterion.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.wanted_in(field)?.as_str()
    }

    /// Checks `field` as well, unless it has a criterion already or the search is empty.
    pub(crate) fn narrowed(self, field: &str, value: impl Serialize) -> Self {
        if self.is_empty() || self.looks_at(field) {
            return self;
        }
        self.check(field, value)
    }

    /// Drops every criterion but those on `name`.
    pub(crate) fn only(mut self, name: &str) -> Self {
        self.criteria
            .retain(|it| matches!(it, Criterion::Field { field, .. } if field == name));
        self
    }

    /// Whether no resource can match both, since they ask for different texts in one place.
    pub(crate) fn excludes(&self, other: &Self) -> bool {
        let likeness = Likeness {
            text: Text::Any,
            ..Likeness::USUAL
        };
        self.fields().any(|(field, ours)| {
            let differs = |theirs: &Value| {
                ours.is_string() && theirs.is_string() && !likeness.matches(ours, theirs)
            };
            !field.contains("[]") && other.wanted_in(field).is_some_and(differs)
        })
    }

    pub(crate) fn looks_at(&self, field: &str) -> bool {
        self.wanted_in(field).is_some()
    }

    /// The value that a criterion asks of `field`.
    pub(crate) fn wanted_in(&self, name: &str) -> Option<&Value> {
        let found = self.fields().find(|(field, _)| *field == name);
        found.map(|(_, value)| value)
    }

    /// The query parameters that narrow the list.
    pub fn parameters(&self) -> Vec<(String, String)> {
        let mut parameters = Vec::from_iter(self.criteria.iter().filter_map(Criterion::parameter));
        if let Some(field) = self.patterned {
            parameters.retain(|(name, _)| name != field);
            let text = self.text(field).filter(|text| !text.is_empty());
            parameters.extend(text.map(|text| (field.to_owned(), pattern_for(text))));
        }
        parameters
    }

    fn field(mut self, parameter: Option<&str>, field: &str, value: Value) -> Self {
        if !value.is_null() {
            self.criteria.push(Criterion::Field {
                field: field.to_owned(),
                value,
                parameter: parameter.map(str::to_owned),
            });
        }
        self
    }

    fn tags(mut self, parameter: Option<&str>, mode: TagMatch, tags: &[String]) -> Self {
        if !tags.is_empty() {
            let mut tags = tags.to_vec();
            tags.sort();
            let parameter = parameter.map(str::to_owned);
            self.criteria.push(Criterion::Tags {
                tags,
                mode,
                parameter,
            });
        }
        self
    }
}

/// A regular expression that `text` matches in every dialect. Dialects differ in their escapes, and
/// in whether a dot is a character or a byte.
fn pattern_for(text: &str) -> String {
    let mut pattern = "^".to_owned();
    for letter in text.chars() {
        match letter {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' => pattern.push(letter),
            ' '..='~' => pattern.push('.'),
            _ => return pattern,
        }
    }
    pattern + "$"
}

/// A value that cannot be serialised gives its error instead, which no resource matches.
fn public_json(value: impl Serialize) -> Value {
    match Sensitive::watch(|| serde_json::to_value(value)) {
        (_, secrets) if !secrets.is_empty() => Value::Null,
        (Ok(value), _) => value,
        (Err(error), _) => serde_json::json!({"invalid": error.to_string()}),
    }
}

impl Criterion {
    /// Nothing is sent where the server could take it another way and hide a true match: an empty
    /// string may be stored as null and an address in another spelling, lists have no common
    /// syntax, and commas separate tags.
    fn parameter(&self) -> Option<(String, String)> {
        let (Self::Field { parameter, .. } | Self::Tags { parameter, .. }) = self;
        let text = match self {
            Self::Field { value, .. } => match value {
                Value::String(text) if !text.is_empty() && !spelling::may_be_respelled(text) => {
                    text.clone()
                }
                Value::Bool(_) | Value::Number(_) => value.to_string(),
                _ => return None,
            },
            Self::Tags { tags, .. } if tags.iter().any(|tag| tag.contains(',')) => return None,
            Self::Tags { tags, .. } => tags.join(","),
        };
        Some((parameter.clone()?, text))
    }

    fn matches(&self, resource: &Value) -> bool {
        match self {
            // A name that looks like a time is still only a name.
            Self::Field { field, value, .. } if field == "name" && resource[field].is_string() => {
                resource[field] == *value
            }
            Self::Field { field, value, .. } => {
                let mut found = FieldPath::new(field).all(resource).into_iter();
                found.any(|found| Likeness::USUAL.under(field).matches(value, found))
            }
            Self::Tags { tags, mode, .. } => {
                let actual = resource["tags"].as_array().map_or(&[][..], Vec::as_slice);
                let present = |tag: &String| actual.iter().any(|actual| actual == tag);
                match mode {
                    TagMatch::All => tags.iter().all(present),
                    TagMatch::Any => tags.iter().any(present),
                    TagMatch::NotAll => !tags.iter().all(present),
                    TagMatch::NotAny => !tags.iter().any(present),
                }
            }
        }
    }
}
