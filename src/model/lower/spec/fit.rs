//! Takes back what the catalog or a convention says of a field, where that no longer fits it.
//!
//! A setting of the user's own that does not fit is reported instead.

use crate::naming;
use crate::stages::api::Limits;
use crate::stages::config::Form;
use crate::stages::model::is_secret_key;
use crate::stages::model::kind::shape::{self, Shape};
use crate::stages::model::kind::{Input, Source};

/// For a field of the spec, once its type is known.
pub fn input(mut input: Input) -> Input {
    input.form = input.form.filter(|form| match form {
        Form::IdNumbers => input.reference().is_some(),
        Form::OneItem if input.required => false,
        form => input.shape.takes(*form),
    });
    input.flatten &= matches!(input.shape, Shape::Map(_));
    let is_text = match &input.shape {
        Shape::List(list) => matches!(list.item, Shape::String(_)) && input.form.is_none(),
        shape => matches!(shape, Shape::String(_)),
    } && !matches!(input.source, Source::Secret { .. });
    input.normalize.take_if(|_| !is_text);
    if let Source::Secret { key, .. } = &mut input.source
        && !is_secret_key(key)
    {
        *key = naming::field(key);
    }
    input
}

/// The shape of a field that only requests have. No CRD declares its enums and objects.
pub fn unnamed(shape: &Shape<Input>) -> Shape<Input> {
    match shape {
        Shape::Enum(_) => Shape::String(Limits::default()),
        Shape::Object(_) => Shape::Map(Box::new(Shape::Any)),
        Shape::List(list) => shape::list(unnamed(&list.item)),
        other => other.clone(),
    }
}
