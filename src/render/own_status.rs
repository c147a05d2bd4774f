//! A kind's columns, notes and conditions in the templates' context.

use serde::Serialize;

use crate::rust_source::RustSource;
use crate::stages::config::{self, Shown};
use crate::stages::model::Kind;
use crate::stages::model::kind::Output;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::lower::{docs, types};

#[derive(Debug, Serialize)]
pub struct OwnStatus<'a> {
    columns: Vec<Column<'a>>,
    conditions: Vec<Condition<'a>>,
    /// How many further conditions its builtin code keeps.
    builtin_conditions: usize,
    note_rows: Vec<NoteRow<'a>>,
}

#[derive(Debug, Serialize)]
struct Column<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: &'static str,
    path: String,
}

#[derive(Debug, Serialize)]
struct Condition<'a> {
    name: &'a str,
    doc: String,
}

#[derive(Debug, Serialize)]
struct NoteRow<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: String,
    doc: String,
}

impl<'a> OwnStatus<'a> {
    pub fn new(kind: &'a Kind) -> Self {
        let conditions = kind.conditions.iter();
        let row = |(name, note): (&'a String, &config::Note)| NoteRow {
            name,
            ty: shape(note).describe(),
            doc: docs::one_line(&note.doc),
        };
        let builtin = Some(&kind.builtin.source).filter(|_| !kind.conditions.is_empty());
        Self {
            columns: kind.columns.iter().filter_map(|column| Column::new(kind, column)).collect(),
            conditions: conditions
                .map(|(name, it)| Condition { name, doc: docs::one_line(&it.doc) })
                .collect(),
            builtin_conditions: builtin.map_or(0, |it| RustSource::new(it).length("CONDITIONS")),
            note_rows: kind.notes.iter().map(row).collect(),
        }
    }
}

impl<'a> Column<'a> {
    fn new(kind: &Kind, column: &'a config::Column) -> Option<Self> {
        let (path, ty) = match &column.shows {
            Shown::Field(wire) => {
                let (path, output) = kind.status_path(wire)?;
                (format!(".status.resource{path}"), column_type(&output.shape))
            }
            Shown::Note(name) => {
                (format!(".status.{name}"), column_type(&shape(kind.notes.get(name)?)))
            }
            Shown::Condition(name) => {
                (format!(".status.conditions[?(@.type=='{name}')].status"), "string")
            }
        };
        Some(Self { name: &column.name, ty, path })
    }
}

fn shape(note: &config::Note) -> Shape<Output> {
    types::plain(&note.ty.0.clone().into())
}

fn column_type(shape: &Shape<Output>) -> &'static str {
    match shape {
        Shape::Integer(_) => "integer",
        Shape::Number(_) => "number",
        Shape::Boolean => "boolean",
        _ => "string",
    }
}
