//! The Rust that one kind of the catalog brings with it.

use serde::Serialize;

use crate::field_path::FieldPath;
use crate::naming;
use crate::problem::Problem;
use crate::stages::model::resource::Subject;

/// The text of a kind's `builtin.rs`, and what it offers. Both are empty if the kind has none.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Builtin {
    /// Its text.
    pub source: String,
    /// The names of its public functions and constants.
    pub items: Vec<String>,
}

impl Builtin {
    /// The catalog's code for the subject, under the name that the kind has in this crate.
    pub(in crate::stages::model) fn of(subject: &Subject<'_>) -> Self {
        let Some((entry, source)) = subject.entry.and_then(|entry| Some((entry, entry.builtin()?)))
        else {
            return Self::default();
        };
        let mut source = crate::text::normalize(source).to_string();
        for module in ["types", "wire"] {
            source = source.replace(
                &format!("{module}::{}", entry.kind),
                &format!("{module}::{}", subject.kind()),
            );
        }
        let item = |line: &str| {
            let rest = ["pub fn ", "pub async fn ", "pub const "]
                .iter()
                .find_map(|start| line.strip_prefix(start))?;
            Some(rest.split(['(', ':']).next()?.to_owned())
        };
        Self { items: source.lines().filter_map(item).collect(), source }
    }

    /// Whether it has a public function or constant of this name.
    pub fn has(&self, item: &str) -> bool {
        self.items.iter().any(|found| found == item)
    }

    /// The user's settings that would change a field under the code that uses it.
    pub(in crate::stages::model) fn conflicts(&self, subject: &Subject<'_>) -> Vec<Problem> {
        let listed =
            |path: &String| subject.entry.and_then(|entry| entry.settings.fields.get(path));
        let reshaped = subject.user.fields.iter().filter(|(path, field)| {
            let reshapes = field.drop == Some(true)
                || [field.required, field.secret, field.spec, field.immutable]
                    .iter()
                    .any(Option::is_some)
                || field.rename.is_some()
                || field.wire_name.is_some()
                || field.remove.is_some()
                || field.default.is_some()
                || field.values.is_some()
                || field.ty.is_some();
            let renamed = listed(path).and_then(|field| field.rename.as_deref()).unwrap_or(path);
            reshapes && listed(path) != Some(field) && (self.uses(path) || self.uses(renamed))
        });
        let problem = |(path, _): (&String, _)| {
            let message =
                format!("the `builtin.rs` of {} relies on `{path}` as it is", subject.kind());
            subject
                .problem(&["fields", path], message)
                .help("its `doc`, limits and test values can be changed")
        };
        reshaped.map(problem).collect()
    }

    fn uses(&self, path: &str) -> bool {
        let field = format!(".{}", naming::rust_field(FieldPath::new(path).last()));
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        self.source.split(&field).skip(1).any(|after| !after.starts_with(is_word))
    }
}
