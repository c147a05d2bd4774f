//! What there is to say about the fields that were taken from examples: one note for each sort.

use std::collections::BTreeMap;

use crate::problem::quoted;

/// The most fields that one note names.
const FEW: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Odd,
    Kept,
    Secret,
    Untyped,
    OnlyInStatus,
    StaysWhenRemoved,
    Copied,
    Untested,
    InEveryTest,
}

/// The fields that each remark is about.
#[derive(Debug, Default)]
pub struct Remarks(BTreeMap<Remark, Vec<String>>);

impl Remarks {
    pub fn add(&mut self, remark: Remark, field: &str) {
        self.0.entry(remark).or_default().push(field.to_owned());
    }

    pub fn forget(&mut self, remark: Remark) {
        self.0.remove(&remark);
    }

    pub fn fields(&self, remark: Remark) -> &[String] {
        self.0.get(&remark).map_or(&[], Vec::as_slice)
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(remark, fields)| match fields.len() {
            ..=FEW => remark.about(&quoted(fields, "and")),
            count => remark.about(&format!("{}, of {count} in all", quoted(&fields[..FEW], "and"))),
        })
    }
}

impl Remark {
    fn about(self, fields: &str) -> String {
        match self {
            Self::Odd => format!("no field can have the name of {fields}, so that is left out"),
            Self::Kept => format!("what orc.toml says of {fields} stays as it is"),
            Self::Secret => format!("assumed: a Secret holds {fields}; `secret` changes that"),
            Self::Untyped => format!(
                "assumed: {fields} can hold text, since no example has a value there; `type` changes that"
            ),
            Self::OnlyInStatus => {
                format!("assumed: only the status has {fields}; taking `add` out changes that")
            }
            Self::StaysWhenRemoved => format!(
                "assumed: removing {fields} from a spec sends nothing; `on-remove` changes that"
            ),
            Self::Copied => {
                format!(
                    "the examples' values of {fields} are now in orc.toml, the tests and the samples"
                )
            }
            Self::Untested => format!(
                "tests leave out {fields}, for want of a value that is safe to copy; `test-values` gives one"
            ),
            Self::InEveryTest => {
                format!("assumed: every test has to set {fields}; `test.always` changes that")
            }
        }
    }
}
