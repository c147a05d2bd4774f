//! Whether a value in a reply is the one that was asked for.

use serde_json::{Number, Value};

use crate::spelling;

/// How two values are compared. In all ways `null`, `""`, `[]` and `{}` are alike, and a number or a
/// boolean matches the text that spells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Likeness {
    pub text: Text,
    pub lists: Lists,
    pub keys: Keys,
}

/// Which other spellings of a text match it. Each takes those of the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Text {
    Verbatim,
    /// Those of a time or of JSON, of an address under a key that names one, and the stars that
    /// hide a secret.
    Usual,
    /// Those of an address anywhere.
    Addresses,
    /// Another case, and other spaces or dots at its ends.
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lists {
    Ordered,
    Unordered,
    /// The reply may have further items.
    Among,
}

/// Which keys of an object count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keys {
    All,
    /// Those that were asked for, as servers fill in defaults.
    Desired,
    /// Those that both have.
    Shown,
}

impl Likeness {
    pub const USUAL: Self = Self {
        text: Text::Usual,
        lists: Lists::Unordered,
        keys: Keys::Desired,
    };
    pub const LOOSE: Self = Self {
        text: Text::Addresses,
        ..Self::USUAL
    };
    pub const EXACT: Self = Self {
        lists: Lists::Ordered,
        keys: Keys::All,
        ..Self::LOOSE
    };

    /// How to compare what is under `key`.
    #[must_use]
    pub fn under(mut self, key: &str) -> Self {
        if self.text == Text::Usual && spelling::names_an_address(key) {
            self.text = Text::Addresses;
        }
        self
    }

    pub fn matches(self, desired: &Value, actual: &Value) -> bool {
        match (desired, actual) {
            (Value::Object(desired), Value::Object(actual)) => {
                let expected =
                    |(key, value): (&String, &Value)| value.is_null() || desired.contains_key(key);
                let present = |(key, value): (&String, &Value)| match actual.get(key) {
                    Some(found) if spelling::is_masked(key, found) => self.text >= Text::Usual,
                    Some(found) => value == found || self.under(key).matches(value, found),
                    None => self.keys == Keys::Shown || is_empty(value),
                };
                desired.iter().all(present)
                    && (self.keys != Keys::All || actual.iter().all(expected))
            }
            (Value::Array(desired), Value::Array(actual)) => self.lists_match(desired, actual),
            (Value::String(desired), Value::String(actual)) => self.texts_match(desired, actual),
            (Value::Number(desired), Value::Number(actual)) => same_number(desired, actual),
            (Value::Number(number), Value::String(text))
            | (Value::String(text), Value::Number(number)) => text
                .parse()
                .is_ok_and(|parsed| same_number(number, &parsed)),
            (Value::Bool(flag), Value::String(text)) | (Value::String(text), Value::Bool(flag)) => {
                text.eq_ignore_ascii_case(if *flag { "true" } else { "false" })
            }
            (Value::Bool(flag), Value::Number(number)) => number.as_u64() == Some((*flag).into()),
            // An ID or a choice often comes back inside an object that stands for it.
            (Value::String(_) | Value::Number(_), Value::Object(holder)) if !holder.is_empty() => {
                let handles = ["id", "value"].into_iter();
                let mut handles = handles.filter_map(|handle| holder.get(handle));
                handles.any(|found| self.matches(desired, found))
            }
            _ => desired == actual || (is_empty(desired) && is_empty(actual)),
        }
    }

    fn lists_match(self, desired: &[Value], actual: &[Value]) -> bool {
        let fit = |desired: &Value, actual: &Value| self.matches(desired, actual);
        let in_order = || desired.iter().zip(actual).all(|(d, a)| fit(d, a));
        match self.lists {
            Lists::Among => desired.iter().all(|d| actual.iter().any(|a| fit(d, a))),
            _ if desired.len() != actual.len() => false,
            Lists::Ordered => in_order(),
            Lists::Unordered => in_order() || can_be_paired(desired, actual, fit),
        }
    }

    fn texts_match(self, desired: &str, actual: &str) -> bool {
        desired == actual
            || (self.text >= Text::Usual && spelling::same_time(desired, actual))
            || (self.text >= Text::Usual && spelling::same_json(desired, actual))
            || (self.text >= Text::Addresses && spelling::same_address(desired, actual))
            || (self.text >= Text::Any && spelling::same_words(desired, actual))
    }
}

pub(crate) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Whether each desired item can have an actual item of its own.
///
/// Taking the first fit is not enough: an item with few keys could take the only partner of an
/// item with more. This is bipartite matching, by augmenting paths.
fn can_be_paired(
    desired: &[Value],
    actual: &[Value],
    fit: impl Fn(&Value, &Value) -> bool,
) -> bool {
    fn place(
        item: usize,
        fits: &[Vec<usize>],
        owners: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        for &candidate in &fits[item] {
            if !std::mem::replace(&mut tried[candidate], true)
                && owners[candidate].is_none_or(|owner| place(owner, fits, owners, tried))
            {
                owners[candidate] = Some(item);
                return true;
            }
        }
        false
    }

    let fitting = |item| {
        (0..actual.len())
            .filter(|&index| fit(item, &actual[index]))
            .collect()
    };
    let fits: Vec<Vec<usize>> = desired.iter().map(fitting).collect();
    let mut owners = vec![None; actual.len()];
    (0..desired.len()).all(|item| place(item, &fits, &mut owners, &mut vec![false; actual.len()]))
}

fn same_number(a: &Number, b: &Number) -> bool {
    a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64())
}
