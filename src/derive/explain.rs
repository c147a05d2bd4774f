//! Describes one kind for people: what `explain` prints and the field reference lists.

use serde::Serialize;

use super::calls::{self, CallRow};
use super::graph;
use crate::field_path::FieldPath;
use crate::problem::Problems;
use crate::stages::catalog::{Catalog, Proof};
use crate::stages::config::{Config, Form, KindSettings};
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Dependency, FilterTest, Input, Kind, Output, States};
use crate::stages::model::lower::docs;
use crate::stages::model::{self, Candidate, Identity, Preview};

/// What there is to know about a kind before generating it.
#[derive(Debug, Clone, Serialize)]
pub struct Explanation {
    /// The kind and its resource.
    #[serde(flatten)]
    pub identity: Identity,
    /// What the resource is.
    pub doc: String,
    /// How far it is proved to work.
    pub proof: Proof,
    /// The fields of `spec.resource`.
    pub spec: Vec<FieldRow>,
    /// The fields of `spec.import.filter`.
    pub filter: Vec<FieldRow>,
    /// The fields of `status.resource`.
    pub status: Vec<FieldRow>,
    /// How to tell whether it is usable. Without states it is usable once it exists.
    pub states: Option<States>,
    /// The dependencies that it has or could have.
    pub dependencies: Vec<Candidate>,
    /// What a user's document does not say, and what is taken for granted in its place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
}

/// An explanation, with what release 0.1 did not have.
#[derive(Debug, Serialize)]
pub struct Account {
    #[serde(flatten)]
    pub explanation: Explanation,
    /// The calls that were inferred.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<CallRow>,
    /// The references that it has with the settings given.
    pub references: Vec<ReferenceRow>,
    /// Those as a Mermaid flowchart, if there are any.
    pub mermaid: Option<String>,
}

/// A reference to another kind.
#[derive(Debug, Serialize)]
pub struct ReferenceRow {
    /// That kind.
    pub kind: String,
    /// The dotted wire path of the field that it fills.
    pub field: String,
    /// `required`, `optional` or `import`
    pub need: &'static str,
}

/// One field of a CRD.
#[derive(Debug, Clone, Serialize)]
pub struct FieldRow {
    /// Its path: `addresses[].subnetRef`.
    pub name: String,
    /// Its name on the wire.
    pub wire: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Whether the object that holds it must have it.
    pub required: bool,
    /// Whether a user can change it.
    pub mutable: bool,
    /// Its enum values and bounds, in words.
    pub limits: String,
    /// What it means.
    pub doc: String,
}

/// Describes a kind as the catalog has it, with `settings` on top.
pub fn explain(
    catalog: &Catalog,
    identity: &Identity,
    settings: Option<&KindSettings>,
) -> Result<Explanation, Problems> {
    Ok(explain_in(catalog, None, identity, settings)?.explanation)
}

/// Like [`explain`], for a kind that may refer to the others of the crate that `config` describes.
pub fn explain_in(
    catalog: &Catalog,
    config: Option<&Config>,
    identity: &Identity,
    settings: Option<&KindSettings>,
) -> Result<Account, Problems> {
    let Preview { kind, candidates, assumptions } =
        model::preview_in(catalog, config.unwrap_or(&Config::default()), identity, settings)?;
    let [spec, filter, status] = rows(&kind);
    let calls = if kind.conventions.are_inferred() { calls::rows(&kind) } else { Vec::new() };
    let (references, mermaid) = (references(&kind), graph::of_kind(&kind));
    let explanation = Explanation {
        identity: identity.clone(),
        dependencies: candidates,
        assumptions,
        doc: kind.doc,
        proof: kind.proof,
        spec,
        filter,
        status,
        states: kind.states,
    };
    Ok(Account { explanation, calls, references, mermaid })
}

fn references(kind: &Kind) -> Vec<ReferenceRow> {
    let row = |it: &Dependency| {
        let need = match (it.filter, it.required) {
            (true, _) => "import",
            (false, true) => "required",
            (false, false) => "optional",
        };
        Some(ReferenceRow { kind: it.target.as_ref()?.name.clone(), field: it.wire.clone(), need })
    };
    kind.dependencies.iter().filter_map(row).collect()
}

/// The fields of a kind's spec, filter and status, each nested field after the one that holds it.
pub fn rows(kind: &Kind) -> [Vec<FieldRow>; 3] {
    let mut spec = Vec::new();
    for input in &kind.spec_fields() {
        let first = spec.len();
        input_rows(input, "", input.update.is_some(), &mut spec);
        spec[first].doc =
            format!("{} {}", input.doc, docs::changes(kind, input)).trim_end().to_owned();
    }
    let filter = kind.filters.iter().map(|filter| FieldRow {
        required: filter.test == FilterTest::Parent,
        ..row(filter.name.to_string(), &filter.wire, &filter.shape, &filter.doc)
    });
    let newest = kind.newest().map(|(name, doc, shape)| row(name.to_string(), "", &shape, &doc));
    let filter = filter.chain(newest);
    let mut status = Vec::new();
    output_rows(&kind.outputs, "", &mut status);
    for (name, doc, shape) in kind.derived_status() {
        let echo = kind.echoes.iter().find(|echo| echo.status == name);
        status.push(row(name.to_string(), echo.map_or("", |echo| &echo.wire), &shape, &doc));
    }
    [spec, filter.collect(), status]
}

fn input_rows(input: &Input, prefix: &str, mutable: bool, rows: &mut Vec<FieldRow>) {
    let name = format!("{prefix}{}", input.name);
    rows.push(FieldRow {
        required: input.required,
        mutable,
        ..row(name.clone(), &input.wire, &input.shape, &input.doc).in_form(input.form)
    });
    for field in input.shape.fields() {
        input_rows(field, &inside(&name, input.is_crd_list()), mutable, rows);
    }
}

fn output_rows(outputs: &[Output], prefix: &str, rows: &mut Vec<FieldRow>) {
    for (output, name) in
        outputs.iter().filter_map(|output| Some((output, output.status.as_ref()?)))
    {
        let name = format!("{prefix}{name}");
        rows.push(row(name.clone(), &output.wire, &output.shape, &output.doc).in_form(output.form));
        output_rows(
            output.shape.fields(),
            &inside(&name, output.shape.is_list() || output.form.is_some()),
            rows,
        );
    }
}

impl FieldRow {
    fn in_form(mut self, form: Option<Form>) -> Self {
        if let Some(key) = form.and_then(Form::pair_key) {
            self.ty = format!("list of {{{key}, value}}");
        } else if form == Some(Form::OneItem) {
            (self.ty, self.limits) = ("list of object".to_owned(), "at most 1 item".to_owned());
        }
        self
    }
}

fn inside(name: &str, is_list: bool) -> String {
    FieldPath::segment(name, is_list) + "."
}

fn row<F>(name: String, wire: &str, shape: &Shape<F>, doc: &str) -> FieldRow {
    FieldRow {
        name,
        wire: wire.replace(char::is_control, " "),
        ty: shape.describe(),
        required: false,
        mutable: false,
        limits: limits(shape),
        doc: doc.to_owned(),
    }
}

fn limits<F>(shape: &Shape<F>) -> String {
    fn range<T: std::fmt::Display>(
        least: Option<T>,
        most: Option<T>,
        unit: &str,
    ) -> Option<String> {
        Some(match (least, most) {
            (Some(least), Some(most)) => format!("{least} to {most}{unit}"),
            (Some(least), None) => format!("at least {least}{unit}"),
            (None, most) => format!("at most {}{unit}", most?),
        })
    }
    let mut parts = Vec::new();
    if let Shape::List(list) = shape {
        parts.extend(range(list.min_items, list.max_items, " items"));
    }
    if let Shape::Enum(choices) = shape.leaf() {
        parts.extend(choices.variants.iter().map(|(value, _)| format!("`{value}`")));
    }
    if let Some(limits) = shape.leaf().limits() {
        parts.extend(limits.values.iter().map(|value| format!("`{value}`")));
        parts.extend(range(limits.minimum.as_ref(), limits.maximum.as_ref(), ""));
        parts.extend(range(
            limits.min_length,
            limits.max_length,
            if shape.is_list() { " characters each" } else { " characters" },
        ));
        parts.extend(limits.format.iter().filter(|format| !format.starts_with("int")).cloned());
        parts.extend(limits.pattern.iter().map(|pattern| format!("matches `{pattern}`")));
    }
    docs::one_line(&parts.join(", "))
}
