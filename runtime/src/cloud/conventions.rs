//! What an API's replies mean, beyond what HTTP says.

use serde_json::Value;

use super::CloudError;

/// How one family of APIs says things for which HTTP has no word. A [`Session`](super::Session)
/// states them, whichever way it logs in.
///
/// ```
/// use orc_runtime::provider::Conventions;
///
/// const SHOP: Conventions = Conventions::PLAIN_WORDS.over_quota(&["LimitReached"]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Conventions {
    over_quota: &'static [&'static str],
    truncation_flag: Option<&'static str>,
    owner_fields: &'static [&'static str],
    pub(crate) hides_fields: bool,
    /// The session sends no requests, and [hands over](super::Handover) a client instead.
    pub(crate) has_client: bool,
}

impl Conventions {
    /// For an API of which nothing is known. It is taken at its word if it says `quota exceeded`,
    /// or that a list is `truncated`: a part that passed for the whole would prove resources gone.
    /// It may [hide fields](Self::hiding_fields).
    pub const PLAIN_WORDS: Self = Self::NONE
        .over_quota(&["quota exceeded"])
        .truncation_flag("truncated")
        .hiding_fields();

    /// Replies mean only what HTTP says.
    pub const NONE: Self = Self {
        over_quota: &[],
        truncation_flag: None,
        owner_fields: &[],
        hides_fields: false,
        has_client: false,
    };

    /// A 409 whose body has one of these texts, in any case, is retried like any lack of room.
    /// Any other 409 to a create or an update is terminal.
    pub const fn over_quota(mut self, texts: &'static [&'static str]) -> Self {
        self.over_quota = texts;
        self
    }

    /// The last page of a list has `true` under this key if the server has left items out.
    pub const fn truncation_flag(mut self, key: &'static str) -> Self {
        self.truncation_flag = Some(key);
        self
    }

    /// The first of these fields that a resource has holds the ID of the project that owns it.
    pub const fn owner_fields(mut self, fields: &'static [&'static str]) -> Self {
        self.owner_fields = fields;
        self
    }

    /// Replies may lack a field that the API takes and is said to show, as they do a password. Such
    /// a field is then sent only when the spec changes it.
    pub const fn hiding_fields(mut self) -> Self {
        self.hides_fields = true;
        self
    }

    pub(crate) const fn with_client(mut self) -> Self {
        self.has_client = true;
        self
    }

    pub(crate) fn is_over_quota(&self, error: &CloudError) -> bool {
        let body = error.body().to_lowercase();
        let mut texts = self.over_quota.iter();
        texts.any(|text| body.contains(&text.to_lowercase()))
    }

    pub(crate) fn owner_of<'a>(&self, resource: &'a Value) -> Option<&'a str> {
        let mut owners = self
            .owner_fields
            .iter()
            .filter_map(|it| resource[it].as_str());
        owners.find(|owner| !owner.is_empty())
    }

    pub(crate) fn is_truncated(&self, page: &Value) -> bool {
        self.truncation_flag.is_some_and(|key| page[key] == true)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::cloud::Response;

    #[test]
    fn only_the_stated_words_count() {
        let conflict = |body| CloudError::from_response(&Response::new(409, body), None);
        let (plain, none) = (Conventions::PLAIN_WORDS, Conventions::NONE);
        assert!(plain.is_over_quota(&conflict("Quota exceeded for ports")));
        assert!(!plain.is_over_quota(&conflict("the name quota is taken")));
        assert!(!none.is_over_quota(&conflict("Quota exceeded for ports")));

        assert!(plain.is_truncated(&json!({"truncated": true})));
        assert!(!plain.is_truncated(&json!({"truncated": false})));
        assert!(!none.is_truncated(&json!({"truncated": true})));
        let own = none.truncation_flag("partial");
        assert!(own.is_truncated(&json!({"partial": true})));
    }
}
