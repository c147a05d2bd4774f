//! A value of a reply that does not fit its type: where it is, and how to do without it.

use std::fmt;

use serde::de::{self, Expected, Unexpected};
use serde_json::Value;

/// It never quotes the value, which may be a secret.
#[derive(Debug)]
pub(super) struct Mismatch {
    /// Outermost first.
    path: Vec<Step>,
    problem: String,
    /// The field, if the problem is that one is missing.
    missing: Option<&'static str>,
}

#[derive(Debug)]
pub(super) enum Step {
    Field(String),
    Item(usize),
}

impl Mismatch {
    pub fn below(mut self, step: Step) -> Self {
        self.path.insert(0, step);
        self
    }

    /// Removes the nearest field that holds the value, and says whether there is one. An item never
    /// goes alone, since the rest would pass for the whole list.
    pub fn remove_innermost(&self, reply: &mut Value) -> bool {
        let at = self.path.iter().rposition(Step::is_field);
        at.and_then(|at| self.remove(at, reply)).is_some()
    }

    /// Likewise, the furthest.
    pub fn remove_outermost(&self, reply: &mut Value) -> bool {
        let at = self.path.iter().position(Step::is_field);
        at.and_then(|at| self.remove(at, reply)).is_some()
    }

    /// Whether this is the lack of a field that was removed for `earlier`.
    pub fn follows_from(&self, earlier: &Self) -> bool {
        let step = earlier.path.get(self.path.len());
        matches!(step, Some(Step::Field(name)) if self.missing == Some(name))
    }

    fn remove(&self, at: usize, reply: &mut Value) -> Option<Value> {
        let holder = self.path[..at]
            .iter()
            .try_fold(reply, |value, step| match step {
                Step::Field(name) => value.get_mut(name),
                Step::Item(index) => value.get_mut(index),
            })?;
        match &self.path[at] {
            Step::Field(name) => holder.as_object_mut()?.remove(name),
            Step::Item(_) => None,
        }
    }
}

impl Step {
    fn is_field(&self) -> bool {
        matches!(self, Self::Field(_))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            return f.write_str(&self.problem);
        }
        f.write_str("field ")?;
        for (depth, step) in self.path.iter().enumerate() {
            match step {
                Step::Field(name) if depth == 0 => write!(f, "{}", name.escape_debug())?,
                Step::Field(name) => write!(f, ".{}", name.escape_debug())?,
                Step::Item(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, ": {}", self.problem)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self {
            path: Vec::new(),
            problem: problem.to_string(),
            missing: None,
        }
    }

    fn missing_field(field: &'static str) -> Self {
        Self {
            missing: Some(field),
            ..Self::custom(format_args!("missing field `{field}`"))
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::custom(format_args!(
            "expected {expected}, found {}",
            sort_of(found)
        ))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = sort_of(found);
        Self::custom(format_args!(
            "expected {expected}, found {found} that does not fit"
        ))
    }
}

fn sort_of(found: Unexpected<'_>) -> &'static str {
    match found {
        Unexpected::Bool(_) => "a boolean",
        Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => "a number",
        Unexpected::Str(_) => "a string",
        Unexpected::Seq => "a list",
        Unexpected::Map => "an object",
        Unexpected::Unit => "null",
        _ => "something else",
    }
}
