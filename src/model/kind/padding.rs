//! The lists to which the server adds items of its own.

use super::shape::Shape;
use super::{Input, Kind};
use crate::stages::config::OnRemove;

/// What an update makes of the server's items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Padding {
    /// It sends them along with those of the spec.
    Kept,
    /// They are no difference, but it sends only those of the spec.
    Tolerated,
}

impl Kind {
    /// Nothing if the server adds no items to `input`. Only plain texts can be sent back as they were read.
    pub fn padding(&self, input: &Input) -> Option<Padding> {
        self.padded.get(&input.wire)?;
        let is_of_texts = matches!(input.shape.leaf(), Shape::String(_)) && input.form.is_none();
        let shown = input.echo.as_ref().and_then(|it| self.output(&it.to_string()));
        let is_shown_so = shown.is_some_and(|it| {
            it.shape.is_list() && matches!(it.shape.leaf(), Shape::String(_) | Shape::Enum(_))
        });
        let is_emptied = input.update.as_ref().is_some_and(|it| it.on_remove == OnRemove::Empty);
        Some(if is_of_texts && is_shown_so && is_emptied {
            Padding::Kept
        } else {
            Padding::Tolerated
        })
    }
}
