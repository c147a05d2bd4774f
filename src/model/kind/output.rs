//! The fields of a reply, and what a status makes of them.

use serde_json::Value;

use super::shape::{self, Name, Shape};
use crate::field_path::FieldPath;
use crate::stages::api::Limits;
use crate::stages::config::Form;

/// A field of a reply.
#[derive(Debug, Clone)]
pub struct Output {
    /// Its name on the wire.
    pub wire: String,
    /// Its name in reply structs.
    pub wire_rust: String,
    /// Its name in the status, if the status shows it.
    pub status: Option<Name>,
    /// What it means.
    pub doc: String,
    /// Its type.
    pub shape: Shape<Output>,
    /// How the status spells it, if not as its type does.
    pub form: Option<Form>,
    /// What the status shows when a reply lacks it.
    pub status_default: Option<Value>,
    /// Its key in the output Secret. It is then a secret, and not in the status.
    pub output_key: Option<String>,
}

/// A value that replies hold inside another field, and that the status shows by itself.
#[derive(Debug, Clone)]
pub struct Echo {
    /// The wire name that it has in requests.
    pub wire: String,
    /// Where replies have it.
    pub path: EchoPath,
    /// Whether it is all the values in a list, rather than the first.
    pub many: bool,
    /// Its name in the status.
    pub status: Name,
    /// What it means.
    pub doc: String,
}

/// Where a reply has a value: `outer`, `outer.inner` or `outer[].inner`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EchoPath {
    /// The reply's field.
    pub outer: String,
    /// The field inside it.
    pub inner: Option<String>,
    /// Whether `outer` is a list.
    pub in_list: bool,
}

impl Output {
    /// The outputs that lead to the one at a dotted wire path, through objects and no list.
    pub(crate) fn along<'a>(outputs: &'a [Self], path: &str) -> Option<Vec<&'a Self>> {
        let named = |wire: &str| outputs.iter().find(|output| output.wire == wire);
        if let Some(output) = named(path) {
            return Some(vec![output]);
        }
        let (outer, rest) = path.split_once('.')?;
        let outer = named(outer).filter(|outer| !outer.shape.is_list())?;
        Some([vec![outer], Self::along(outer.shape.fields(), rest)?].concat())
    }

    /// The way to each output that goes into the output Secret, and its key there.
    pub(crate) fn kept(outputs: &[Self]) -> Vec<(Vec<&Self>, &str)> {
        let mut kept = Vec::new();
        for output in outputs.iter().filter(|output| !output.shape.is_list()) {
            kept.extend(output.output_key.as_deref().map(|key| (vec![output], key)));
            let inner = Self::kept(output.shape.fields()).into_iter();
            kept.extend(inner.map(|(way, key)| ([vec![output], way].concat(), key)));
        }
        kept
    }

    /// The JSONPath below `status.resource` of the output at a dotted wire path, and that output.
    pub(crate) fn status_path<'a>(outputs: &'a [Self], path: &str) -> Option<(String, &'a Self)> {
        let (mut fields, mut json_path, mut found) = (outputs, String::new(), None::<&Output>);
        for wire in FieldPath::new(path).segments() {
            let output = fields.iter().find(|output| output.wire == wire)?;
            let each = if found.is_some_and(|outer| outer.shape.is_list()) { "[*]" } else { "" };
            json_path = format!("{json_path}{each}.{}", output.status.as_ref()?);
            (fields, found) = (output.shape.fields(), Some(output));
        }
        Some((json_path, found?))
    }
}

impl Echo {
    /// Its type.
    pub fn shape(&self) -> Shape<Output> {
        let text = Shape::String(Limits::default());
        if self.many { shape::list(text) } else { text }
    }
}

impl std::fmt::Display for EchoPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.inner {
            Some(inner) => write!(f, "{}.{inner}", FieldPath::segment(&self.outer, self.in_list)),
            None => f.write_str(&self.outer),
        }
    }
}
