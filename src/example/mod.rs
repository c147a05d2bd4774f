//! `--example`: turns JSON requests and replies into the settings of a custom kind.
//!
//! The files are read once. They may hold secrets, so the crate keeps only those settings.

mod body;
mod fields;
mod observed;
mod remarks;
mod test_values;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value;

use self::body::{Bodies, Body};
use crate::inputs;
use crate::problem::Problem;
use crate::stages::config::KindSettings;
use crate::stages::model::Assumed;

/// The largest file that is read.
const MAX_BYTES: usize = 1 << 20;

/// One file's JSON.
#[derive(Debug)]
pub struct Example {
    /// What messages call it.
    name: String,
    json: Value,
}

/// What some examples show.
#[derive(Debug, Default)]
pub struct Learnt {
    /// Settings, each by its keys in the kind's table.
    pub settings: Vec<(Vec<String>, toml_edit::Value)>,
    /// What they leave open, and what is taken for granted in its place.
    pub notes: Vec<String>,
}

impl Example {
    /// Reads no more of the file than the limit allows.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let name = path.display().to_string();
        let too_large = || {
            Problem::new(format!("`{name}` is larger than {} MiB", MAX_BYTES >> 20))
                .help("one resource is enough for an example")
        };
        let text = inputs::read_text(path, MAX_BYTES)?.ok_or_else(too_large)?;
        Self::parse(name, &text)
    }

    fn parse(name: String, text: &str) -> Result<Self, Problem> {
        match serde_json::from_str(text) {
            Ok(json) => Ok(Self { name, json }),
            Err(error) => Err(Problem::new(format!("`{name}` is not JSON: {error}"))
                .help("give the body of one request or reply, without headers")),
        }
    }
}

/// The settings that `examples` add to the `user`'s. Those that the user has stay as they are.
pub fn learn(
    examples: &[Example],
    assumed: &Assumed<'_>,
    user: &KindSettings,
) -> Result<Learnt, Problem> {
    let bodies = examples.iter().map(|example| Body::of(example, assumed));
    let bodies = Bodies::new(bodies.collect::<Result<_, _>>()?)?;
    let mut learnt = Learnt::default();
    bodies.state_calls(assumed, user, &mut learnt);
    fields::declare(&bodies, assumed, user, &mut learnt)?;
    Ok(learnt)
}

impl Learnt {
    fn set(&mut self, keys: &[&str], value: impl Into<toml_edit::Value>) {
        self.settings.push((keys.iter().map(|key| (*key).to_owned()).collect(), value.into()));
    }
}
